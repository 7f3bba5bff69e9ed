// A part of a flat world, with y down, shown on one or more canvases that pan and zoom together.

const MOST_ZOOM = 60;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function arrow(event) {
  return ARROWS[event.key];
}

export class Viewport {
  #frame = 0;

  /** `paint` is called, at most once a frame, whenever the view has changed. */
  constructor(paint) {
    this.paint = paint;
    this.resized = new ResizeObserver(() => this.redraw());
    this.fit([0, 0, 1, 1]);
  }

  /** Shows all of [left, top, right, bottom]. */
  fit(box = this.box) {
    Object.assign(this, { box, zoom: 1, x: (box[0] + box[2]) / 2, y: (box[1] + box[3]) / 2 });
    this.redraw();
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.paint();
    });
  }

  /** CSS pixels for each unit of the world. */
  scale(canvas) {
    const [left, top, right, bottom] = this.box;
    return 0.94 * this.zoom * Math.min(canvas.clientWidth / (right - left), canvas.clientHeight / (bottom - top));
  }

  /** The world's point under a pointer event. */
  under(canvas, event) {
    const { left, top, width, height } = canvas.getBoundingClientRect(), scale = this.scale(canvas);
    return [this.x + (event.clientX - left - width / 2) / scale, this.y + (event.clientY - top - height / 2) / scale];
  }

  magnify(factor, [x, y] = [this.x, this.y]) {
    const zoom = Math.min(Math.max(this.zoom * factor, 0.5), MOST_ZOOM), moved = 1 - this.zoom / zoom;
    this.zoom = zoom;
    this.pan((x - this.x) * moved, (y - this.y) * moved);
  }

  pan(dx, dy) {
    const [left, top, right, bottom] = this.box;
    this.x = Math.min(Math.max(this.x + dx, left), right);
    this.y = Math.min(Math.max(this.y + dy, top), bottom);
    this.redraw();
  }

  /** Clears a canvas. On it, the world's (x, y) lies at (x0 + x * scale, y0 + y * scale). */
  begin(canvas) {
    const ratio = devicePixelRatio, width = canvas.clientWidth, height = canvas.clientHeight;
    const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const pen = canvas.getContext("2d"), scale = this.scale(canvas);
    pen.reset();
    pen.scale(ratio, ratio);
    pen.font = "600 12px system-ui, sans-serif";
    const x0 = width / 2 - this.x * scale, y0 = height / 2 - this.y * scale;
    return { pen, width, height, scale, x0, y0, labels: [], at: (x, y) => [x0 + x * scale, y0 + y * scale] };
  }

  /** Lets the pointer and the keys + - 0 steer. A drag whose pointerdown was cancelled does not. */
  attach(canvas, { wheelNeedsCtrl = false } = {}) {
    this.resized.observe(canvas);
    let held = null;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      held = event.defaultPrevented ? null : this.under(canvas, event);
    });
    canvas.addEventListener("pointermove", (event) => {
      const [x, y] = this.under(canvas, event);
      if (held) this.pan(held[0] - x, held[1] - y);
    });
    canvas.addEventListener("lostpointercapture", () => (held = null));
    canvas.addEventListener("wheel", (event) => {
      if (wheelNeedsCtrl && !event.ctrlKey && !event.metaKey && !document.fullscreenElement) return;
      event.preventDefault();
      this.magnify(Math.exp(-Math.max(-40, Math.min(event.deltaY, 40)) / 160), this.under(canvas, event));
    }, { passive: false });
    canvas.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey) return;
      if (event.key === "+" || event.key === "=") this.magnify(1.5);
      if (event.key === "-") this.magnify(1 / 1.5);
      if (event.key === "0") this.fit();
    });
  }
}
