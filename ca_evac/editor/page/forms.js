// The fields beside the plan. Each sends its value as it is; the server checks it.

import { button, element, number } from "../player/dom.js";
import { resized, sizeOf } from "./shapes.js";

const PRE_MOVEMENT = { "": "None", office: "Office", hospital: "Hospital", "dwelling-night": "Home, night", 30: "30 s", 60: "60 s", 120: "120 s" };
const CALIBRATIONS = { design: "Design", lab: "Laboratory", paper: "Papers" };
const MEANINGS = { "": "By shade", wall: "Wall", floor: "Floor", exit: "Exit", start: "Start area" };

const shown = new WeakMap();

/** Fills `root` anew if `values` have changed. The focus stays, and so does a field that has it. */
export function refill(root, values, build) {
  const text = JSON.stringify(values);
  if (shown.get(root) === text) return;
  shown.set(root, text);
  const active = document.activeElement, old = [...root.children], fresh = build().filter(Boolean);
  const focused = old.findIndex((child) => child.contains(active)), again = fresh[focused];
  if (again && active.send && again.textContent === old[focused].textContent) {
    active.send = again.control.send;
    if (!active.typed && active.value !== again.control.value) active.value = again.control.value;
    for (const child of old) if (child !== old[focused]) child.remove();
    root.prepend(...fresh.slice(0, focused));
    root.append(...fresh.slice(focused + 1));
  } else {
    root.replaceChildren(...fresh);
    (again?.querySelector("input, select, button") ?? again)?.focus();
  }
}

function labelled(label, control) {
  return element("label", {}, element("span", {}, ...[label].flat()), control);
}

function field(label, value, set, properties = { type: "number", step: "any", min: 0 }) {
  const input = element("input", { ...properties, value: value ?? "", send: set });
  input.oninput = () => (input.typed = true);
  input.onchange = () => {
    input.typed = false;
    if (input.reportValidity()) input.send(input.value === "" ? null : input.type === "number" ? +input.value : input.value);
  };
  return labelled(label, input);
}

function choice(label, value, options, set) {
  const select = element("select", { onchange: () => set(select.value || null) },
    ...Object.entries(options).sort(([a], [b]) => Boolean(a) - Boolean(b)).map(([key, text]) => new Option(text, key)));
  select.value = value ?? "";
  return labelled(label, select);
}

function tick(label, checked, set) {
  return labelled(label, element("input", { type: "checkbox", checked: Boolean(checked), onchange: ({ target }) => set(target.checked) }));
}

export function crowdFields(settings, set) {
  const given = settings.pre_movement ?? "", wait = typeof given === "object" ? "given" : given;
  const waits = { [wait]: typeof wait === "number" ? `${wait} s` : "As given", ...PRE_MOVEMENT };
  return [
    field("People", settings.people, (value) => set("people", value), { type: "number", min: 1 }),
    field("or per m²", settings.density, (value) => set("density", value)),
    choice("Pre-movement", wait, waits, (value) => set("pre_movement", value)),
    choice("Calibration", settings.calibration, CALIBRATIONS, (value) => set("calibration", value)),
    tick("Leave cut-off floor empty", settings.ignore_cut_off, (on) => set("ignore_cut_off", on)),
  ];
}

export function readingFields(floor, unusedColours, set) {
  const { settings } = floor, colours = [...new Set([...Object.keys(settings.colors), ...unusedColours])];
  const meaning = (colour) => {
    const swatch = element("i");
    swatch.style.background = colour;
    const others = Object.entries(settings.colors).filter(([other]) => other !== colour);
    return choice([swatch, colour], settings.colors[colour], MEANINGS,
      (value) => set("colors", Object.fromEntries(value ? [...others, [colour, value]] : others)));
  };
  return [
    field("Metres per pixel", floor.scale && +floor.scale.toPrecision(4), (value) => set("scale", value)),
    floor.isPdf && field("or printed scale 1:", settings.drawing_scale, (value) => set("drawing_scale", value)),
    floor.isPdf && field("Page", settings.page ?? 1, (value) => set("page", value), { type: "number", min: 1 }),
    floor.scale && element("p", { className: "aside" }, `The picture spans ${number(floor.columns * floor.scale, 1)} × ${number(floor.rows * floor.scale, 1)} m.`),
    tick("Clean away text and doors", settings.clean, (on) => set("clean", on)),
    tick("Light walls on dark", settings.invert, (on) => set("invert", on)),
    ...colours.map(meaning),
  ];
}

export function itemFields(item, metresPerPixel, { change, remove }) {
  const { shape, key, painted } = item, set = (name) => (value) => change(item, { ...shape, [name]: value });
  if (key === "ruler") return [field("Real distance, m", shape.length, set("length"))];
  const sized = metresPerPixel && (shape.line || shape.circle), exit = key === "exits";
  const metres = sized && +(shape.width ?? sizeOf(shape) * metresPerPixel).toFixed(2);
  const resize = painted || shape.width ? set("width") : (value) => change(item, resized(shape, value / metresPerPixel));
  return [
    key !== "exit_at" && field("Name", shape.name, set("name"), { type: "text", maxLength: 200 }),
    sized && field(shape.circle ? "Diameter, m" : key === "walls" ? "Length, m" : "Width, m", metres, resize,
      { type: "number", step: "any", min: 0.05, required: true }),
    key === "walls" && shape.line && field("Thickness, m", shape.thickness, set("thickness")),
    key === "flights" && field("Slope, degrees", shape.slope, set("slope")),
    key === "hazards" && field("Starts at, s", shape.start, set("start")),
    key === "hazards" && field("Grows by, m/s", shape.growth, set("growth")),
    exit && tick("Shut", shape.closed, set("closed")),
    painted
      ? element("p", { className: "aside" }, "This exit is painted in the picture. Deleting it shuts it; dragging it shuts it and makes a new one.")
      : button("Delete", "Delete", () => remove(item)),
  ];
}
