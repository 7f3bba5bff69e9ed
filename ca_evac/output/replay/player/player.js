// Plays one or more recorded runs of a plan, side by side on one clock.

import { button, element, loadImage, number, swatches } from "./dom.js";
import { PURPLE, paintArea, paintExit, paintImage, paintLabel, paintScaleBar } from "./paint.js";
import { paintPeople } from "./people.js";
import { unpack } from "./tracks.js";
import { Viewport, arrow } from "./viewport.js";

const SPEEDS = [0.5, 1, 2, 5, 10, 20, 50, 100];
const WATCH_S = 40; // the first speed gets through a run in at most about this time
const PALE_RIMS = { density: "#b8860b", force: "#2b7fc0" };
const MOST_NAMED_EXITS = 24;

const flipped = ([x, y]) => [x, -y]; // the plan has y up

export class Player {
  time = 0;
  panes = [];
  #shownAt = null; // when the last frame was shown, while playing
  #loading = null;

  constructor(root) {
    this.root = root;
    this.view = new Viewport(() => this.#paint());
    const select = (label, onchange) => element("select", { ariaLabel: label, title: label, onchange });
    this.toggle = element("button", { type: "button", className: "play", onclick: () => this.play(!this.playing) }, "Play");
    this.scrubber = element("input", { type: "range", ariaLabel: "Time", step: "any", value: 0, oninput: () => this.seek(+this.scrubber.value) });
    this.clock = element("span", { className: "clock" });
    this.speed = select("Speed");
    this.floor = select("Floor", () => this.#showFloor());
    this.measure = select("Colour by", () => this.#showKey());
    this.measure.append(new Option("Density", "density"), new Option("Contact force", "force"));
    this.stage = element("div", { className: "panes" });
    this.key = element("ul", { className: "key" });
    const view = element("span", { className: "buttons" },
      button("−", "Zoom out", () => this.view.magnify(1 / 1.5)),
      button("+", "Zoom in", () => this.view.magnify(1.5)),
      button("Fit", "Fit the floor", () => this.view.fit()),
      button("Full screen", "Full screen", () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen())));
    root.classList.add("player");
    root.replaceChildren(this.stage,
      element("div", { className: "controls" },
        element("span", { className: "transport" }, this.toggle, this.scrubber, this.clock), this.speed, this.floor, this.measure, view),
      this.key);
  }

  get playing() {
    return this.#shownAt !== null;
  }

  /** Shows what encoding.py made. The clock and, on the same plan, the view stay as they are. */
  async load(data) {
    this.#loading = data;
    const [tracks, images] = await Promise.all([
      Promise.all(data.takes.map(unpack)),
      Promise.all(data.sheets.map((sheet) => loadImage(sheet.image))),
    ]);
    if (this.#loading !== data) return;
    const sameFloors = String(this.data?.sheets.map((sheet) => sheet.box)) === String(data.sheets.map((sheet) => sheet.box));
    Object.assign(this, { data, images, endS: Math.max(...tracks.map((each) => each.endS)) });
    for (const pane of this.panes) this.view.resized.unobserve(pane.canvas);
    this.panes = tracks.map((each) => this.#pane(each));
    this.stage.replaceChildren(...this.panes.map((pane) => pane.figure));
    this.scrubber.max = this.endS;
    if (!sameFloors) {
      const first = SPEEDS.find((speed) => speed >= 1 && this.endS / speed <= WATCH_S) ?? SPEEDS.at(-1);
      this.speed.replaceChildren(...SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === first)));
      this.floor.replaceChildren(...data.sheets.map((sheet, k) => new Option(sheet.name, k)));
      this.floor.hidden = data.sheets.length < 2;
      this.#showFloor();
    }
    this.measure.hidden = !tracks.some((each) => each.hasForces);
    this.#showKey();
    this.seek(sameFloors ? this.time : 0);
  }

  play(on) {
    if (on && this.time >= this.endS) this.time = 0;
    this.#shownAt = on ? performance.now() : null;
    this.toggle.textContent = on ? "Pause" : "Play";
    this.view.redraw();
  }

  seek(time) {
    this.time = Math.min(Math.max(time, 0), this.endS);
    this.view.redraw();
  }

  #pane(tracks) {
    const canvas = element("canvas", {
      tabIndex: 0,
      role: "img",
      ariaLabel: `Replay ${tracks.title}. Space plays, left and right arrows step, plus and minus zoom.`,
      onkeydown: (event) => {
        const step = arrow(event)?.[0];
        if (event.key === " ") this.play(!this.playing);
        else if (step) this.seek(this.time + step * (event.shiftKey ? 10 : 1));
        else return;
        event.preventDefault();
      },
    });
    this.view.attach(canvas, { wheelNeedsCtrl: true });
    const tally = element("span", { className: "tally" });
    const figure = element("figure", {}, element("figcaption", {}, element("b", {}, tracks.title), tally), canvas);
    return { tracks, canvas, tally, figure };
  }

  #showFloor() {
    const [left, bottom, right, top] = this.data.sheets[this.floor.value].box;
    this.root.style.setProperty("--shape", Math.min(Math.max((right - left) / (top - bottom), 0.9), 3));
    this.view.fit([left, -top, right, -bottom]);
  }

  #showKey() {
    const { keys, sheets, waitingColour, hazardColour } = this.data;
    const measures = [...new Set(this.panes.map(({ tracks }) => this.#measureOf(tracks)))];
    const hazard = sheets.some((sheet) => sheet.hazards.length) ? [["Hazard", hazardColour]] : [];
    this.key.replaceChildren(...swatches([["Waiting", waitingColour], ...measures.flatMap((measure) => keys[measure]), ...hazard]));
    this.view.redraw();
  }

  /** Only the social force model has forces. */
  #measureOf(tracks) {
    return tracks.hasForces ? this.measure.value : "density";
  }

  #paint() {
    if (!this.data) return;
    if (this.playing) {
      const now = performance.now();
      this.seek(this.time + (Math.min(now - this.#shownAt, 250) / 1000) * this.speed.value);
      this.#shownAt = now;
      if (this.time >= this.endS) this.play(false);
    }
    this.scrubber.value = this.time;
    this.scrubber.ariaValueText = this.clock.textContent = `${number(this.time, 1)} s`;
    for (const pane of this.panes) if (pane.canvas.clientWidth) this.#paintPane(pane);
  }

  #paintPane({ tracks, canvas, tally }) {
    const stage = this.view.begin(canvas), { box } = this.view, { exits, stairs, flights, hazards } = this.data.sheets[this.floor.value];
    const now = Math.min(this.time, tracks.endS), measure = this.#measureOf(tracks);
    tracks.seek(now, measure === "force");
    paintImage(stage, this.images[this.floor.value], box);
    for (const rings of flights) paintArea(stage, rings, `${PURPLE}30`);
    for (const fronts of hazards) paintArea(stage, fronts.findLast(({ fromS }) => fromS <= now)?.rings ?? [], this.data.hazardColour);
    for (const { line, name, shutFromS } of exits) {
      const shut = now >= (shutFromS ?? Infinity);
      paintExit(stage, line.flatMap(flipped), exits.length <= MOST_NAMED_EXITS && (shut ? `${name}: shut` : name), shut);
    }
    const colours = [this.data.waitingColour, ...this.data.keys[measure].map(([, colour]) => colour)];
    const here = paintPeople(stage, tracks, box, { colours, paleRim: PALE_RIMS[measure] }, this.data.bodyM);
    for (const { name, at } of stairs) paintLabel(stage, name, stage.at(...flipped(at)), PURPLE);
    paintScaleBar(stage, 1);
    const stuck = this.time >= tracks.endS && tracks.inside;
    tally.classList.toggle("stuck", Boolean(stuck));
    tally.textContent = `${number(tracks.people - tracks.inside)} of ${number(tracks.people)} out · ${this.floor.hidden ? "" : `${number(here)} here · `}` + (stuck
      ? `${number(tracks.inside)} still inside: ${tracks.ending}`
      : `${number(tracks.waiting)} waiting · worst level of service ${tracks.level}`);
  }
}
