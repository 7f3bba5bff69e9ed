// Painting the plan, what was drawn on it, and what is being drawn.

import { number } from "../player/dom.js";
import { PURPLE, paintExit, paintImage, paintLabel, paintLine, paintScaleBar } from "../player/paint.js";
import { centre, handles, outline, sizeOf, widened } from "./shapes.js";
import { titleOf, toolOf } from "./tools.js";

const BLUE = "#0072b2", RED = "#d55e00", HALO = "#ffffffb0"; // the halo sets a line off from the heat map

export function paintScene(stage, { floor, picture, layer, marks, items, selected, draft, cross }) {
  if (picture) paintImage(stage, picture, [0, 0, floor.columns, floor.rows]);
  if (layer) {
    stage.pen.globalAlpha = 0.86;
    paintImage(stage, layer.image, layer.box);
    stage.pen.globalAlpha = 1;
  }
  for (const gap of layer?.gaps ?? []) paintLine(stage, gap, RED, 2);
  for (const item of items) if (!item.painted && item.id !== draft?.id) paintItem(stage, item, floor.scale);
  for (const { line, name, widthM, closed } of marks.exits) {
    paintExit(stage, line, `${name}: ${closed ? "shut" : `${number(widthM, 2)} m`}`, closed);
  }
  for (const { at, name } of marks.stairs) paintLabel(stage, name, stage.at(...at), PURPLE);
  for (const { at, label } of marks.pins) paintPin(stage, label, at);
  if (draft) paintItem(stage, draft, floor.scale);
  const held = draft ?? selected;
  if (held) paintHandles(stage, widened(held.shape, floor.scale), draft && draft.key !== "ruler" && floor.scale);
  if (cross) {
    const [x, y] = cross, arm = 12 / stage.scale;
    for (const line of [[x - arm, y, x + arm, y], [x, y - arm, x, y + arm]]) paintLine(stage, line, BLUE, 2);
  }
  if (floor.scale) paintScaleBar(stage, floor.scale);
}

function paintPin(stage, label, at) {
  const spots = [[1, -1], [-1, 1], [1, 1], [-1, -1]].map((way) => way.map((sign, axis) => at[axis] + (24 * sign) / stage.scale));
  const free = ([x, y]) => stage.labels.every((other) => Math.abs(other.x - x) > other.half + 10 || Math.abs(other.y - y) > 19);
  const beside = spots.find((spot) => free(stage.at(...spot))) ?? spots[0];
  paintLine(stage, [...at, ...beside], RED, 1.5);
  paintLabel(stage, label, stage.at(...beside), RED);
}

function paintItem(stage, item, metresPerPixel) {
  const { pen, scale, x0, y0 } = stage, { key } = item, shape = widened(item.shape, metresPerPixel), { colour } = toolOf(item);
  const path = new Path2D(), solid = key === "walls" || key === "obstacles";
  path.addPath(outline(shape), new DOMMatrix([scale, 0, 0, scale, x0, y0]));
  const thickness = shape.thickness && metresPerPixel ? (shape.thickness / metresPerPixel) * scale : 0;
  if (!solid) {
    Object.assign(pen, { strokeStyle: HALO, lineWidth: 5 });
    pen.stroke(path);
  }
  Object.assign(pen, { strokeStyle: colour, fillStyle: solid ? colour : `${colour}30` });
  pen.lineWidth = shape.line && key !== "ruler" ? Math.max(3, thickness) : 1.5;
  pen.setLineDash(key === "openings" || key === "ruler" ? [5, 4] : []);
  pen.fill(path);
  pen.stroke(path);
  pen.setLineDash([]);
  const way = [centre(shape), ...(shape.down ? [shape.down] : shape.path ?? [])];
  way.slice(1).forEach((to, k) => paintArrow(stage, way[k], to, colour));
  if (!shape.line && !solid && item.id) {
    const [x, y] = stage.at(...centre(shape));
    paintLabel(stage, titleOf(item), [x, y - (shape.circle ? shape.circle[2] * scale + 13 : 0)], colour);
  }
}

function paintArrow(stage, from, to, colour) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]), barb = 10 / stage.scale;
  const tails = [from, ...[-0.5, 0.5].map((turn) => [to[0] - barb * Math.cos(angle + turn), to[1] - barb * Math.sin(angle + turn)])];
  for (const tail of tails) paintLine(stage, [...tail, ...to], HALO, 5);
  for (const tail of tails) paintLine(stage, [...tail, ...to], colour, 2);
}

/** With a scale, the size is written beside them. */
function paintHandles(stage, shape, metresPerPixel) {
  const { pen } = stage, points = handles(shape).map(({ at }) => stage.at(...at));
  Object.assign(pen, { fillStyle: "white", strokeStyle: BLUE, lineWidth: 1.5 });
  for (const [x, y] of points) {
    pen.fillRect(x - 4, y - 4, 8, 8);
    pen.strokeRect(x - 4, y - 4, 8, 8);
  }
  if (!metresPerPixel || shape.polygon) return;
  const { rect } = shape, sizes = rect ? [rect[2] - rect[0], rect[3] - rect[1]] : [sizeOf(shape)];
  const text = sizes.map((size) => number(Math.abs(size) * metresPerPixel, 2)).join(" × "), [x, y] = points.at(-1);
  paintLabel(stage, `${text} m`, [x + pen.measureText(text).width / 2 + 24, y + 18], BLUE);
}
