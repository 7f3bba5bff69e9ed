// The canvas on which things are drawn, picked and moved, by pointer or by keys.

import { Viewport, arrow } from "../player/viewport.js";
import { paintScene } from "./scene.js";
import { between, centre, drawn, handles, moved, pick, widened } from "./shapes.js";
import { SELECT } from "./tools.js";

const REACH_PX = 7, DRAG_PX = 4; // on the screen
const CLICKED_RADIUS_M = 0.3;

export class Board {
  tool = SELECT;
  items = [];
  marks = { exits: [], stairs: [], pins: [] };
  draft = null; // the item being drawn or moved, until the server has it
  #anchor = null; // the first point of a new shape
  #press = null; // where the pointer went down, and what dragging it does
  #cross = null; // the keyboard's pointer
  #nudged = false;

  /** `on` has `select(item)`, `add(tool, shape)`, `change(item, shape)` and `remove(item)`. */
  constructor(canvas, on) {
    Object.assign(this, { canvas, on, view: new Viewport(() => this.#paint()) });
    const at = (event) => this.view.under(canvas, event);
    canvas.addEventListener("pointerdown", (event) => this.#down(event, at(event)));
    canvas.addEventListener("pointermove", (event) => this.#move(at(event)));
    canvas.addEventListener("pointerup", (event) => this.#up(at(event)));
    canvas.addEventListener("pointercancel", () => this.abandon());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("keydown", (event) => this.#key(event));
    canvas.addEventListener("keyup", (event) => arrow(event) && this.#nudged && this.#commit());
    this.view.attach(canvas);
  }

  set(changes) {
    Object.assign(this, changes);
    this.view.redraw();
  }

  get selected() {
    return this.items.find((item) => item.id === this.selectedId);
  }

  /** The line that set the scale is out of the way unless it is wanted. */
  get visible() {
    return this.items.filter((item) => item.key !== "ruler" || this.tool.key === "ruler" || item === this.selected);
  }

  get drawing() {
    return this.#anchor !== null;
  }

  abandon() {
    this.#anchor = this.#press = null;
    this.#nudged = false;
    this.set({ draft: null });
  }

  #world(screenPixels) {
    return screenPixels / this.view.scale(this.canvas);
  }

  #handleAt(point) {
    const { selected } = this;
    return selected && handles(widened(selected.shape, this.floor.scale)).find(({ at }) => between(at, point) < this.#world(REACH_PX - 1));
  }

  #down(event, point) {
    this.#cross = null;
    this.canvas.focus({ preventScroll: true }); // sends what was typed, before the selection changes
    if (event.button) return; // the other buttons pan
    if (this.tool === SELECT) {
      const handle = this.#handleAt(point);
      const item = handle ? this.selected : pick(this.visible, point, this.#world(REACH_PX));
      this.on.select(item);
      if (!item) return;
      const move = ([x, y]) => moved((this.selected ?? item).shape, x - point[0], y - point[1]);
      const widen = (to) => ({ ...item.shape, width: +(2 * between(centre(item.shape), to) * this.floor.scale).toFixed(2) });
      this.#press = { point, item, drag: !handle ? move : item.painted || item.shape.width ? widen : handle.to };
    } else {
      this.#press = { point, second: this.drawing };
      this.#anchor ??= point;
      this.#move(point);
    }
    event.preventDefault();
  }

  #move(point) {
    const press = this.#press;
    if (press && between(press.point, point) > this.#world(DRAG_PX)) press.dragged = true;
    if (this.drawing) this.set({ draft: { key: this.tool.key, shape: drawn(this.tool, this.#anchor, point) } });
    else if (press?.dragged) this.set({ draft: { ...press.item, shape: press.drag(point) } });
    const over = () => this.#handleAt(point) || pick(this.visible, point, this.#world(REACH_PX));
    this.canvas.style.cursor = this.tool !== SELECT ? "crosshair" : over() ? "move" : "grab";
  }

  #up(point) {
    const press = this.#press;
    this.#press = null;
    if (press?.item) {
      if (press.dragged) this.#commit();
    } else if (press && (press.dragged || press.second || this.tool.form === "circle")) this.#finish(point);
  }

  #finish(point) {
    const from = this.#anchor, { tool } = this, clicked = between(from, point) <= this.#world(DRAG_PX);
    if (clicked && tool.form !== "circle") return;
    const shape = clicked ? { circle: [...from, CLICKED_RADIUS_M / this.floor.scale] } : drawn(tool, from, point);
    this.#anchor = null;
    this.set({ draft: { key: tool.key, shape } });
    this.on.add(tool, shape);
  }

  #commit() {
    this.#nudged = false;
    if (this.selected && this.draft) this.on.change(this.selected, this.draft.shape);
  }

  #key(event) {
    const way = arrow(event), { selected, view } = this, middle = [view.x, view.y];
    const by = (screenPixels) => way.map((part) => part * this.#world(screenPixels) * (event.shiftKey ? 10 : 1));
    if (way && this.tool !== SELECT) {
      this.#cross = by(3).map((step, axis) => (this.#cross ?? middle)[axis] + step);
      this.#move(this.#cross);
    } else if (way && selected) {
      this.#nudged = true;
      this.draft = { ...selected, shape: moved((this.draft ?? selected).shape, ...by(2)) };
    } else if (way) view.pan(...by(30));
    else if (event.key === "Enter" && this.tool !== SELECT) {
      this.#anchor ??= this.#cross ??= middle;
      this.#finish(this.#cross ?? middle);
    } else return;
    event.preventDefault();
    view.redraw();
  }

  #paint() {
    if (!this.floor || !this.canvas.clientWidth) return;
    const cross = this.tool === SELECT ? null : this.#cross;
    paintScene(this.view.begin(this.canvas), { ...this, items: this.visible, selected: this.selected, cross });
  }
}
