// The geometry of a scenario's shapes under the pointer, in the picture's pixels.

const SQUARE_WITHIN = 0.06; // a line this near to level or upright is made so

export const between = ([x1, y1], [x2, y2]) => Math.hypot(x2 - x1, y2 - y1);
export const ends = (line) => [line.slice(0, 2), line.slice(2)];

/** The points of a line, or the corners of an area. */
export function corners({ line, rect, polygon }) {
  if (line) return ends(line);
  return polygon ?? [[rect[0], rect[1]], [rect[2], rect[1]], [rect[2], rect[3]], [rect[0], rect[3]]];
}

export function centre(shape) {
  if (shape.circle) return shape.circle.slice(0, 2);
  const points = corners(shape);
  return [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
}

export function outline(shape) {
  const path = new Path2D();
  if (shape.circle) path.arc(...shape.circle, 0, 2 * Math.PI);
  else for (const point of corners(shape)) path.lineTo(...point);
  if (!shape.line) path.closePath();
  return path;
}

/** The shape that a tool makes from two points. */
export function drawn(tool, from, to) {
  if (tool.form === "circle") return { circle: [...from, between(from, to)] };
  if (tool.form === "line") return { line: [...from, ...(tool.key === "ruler" ? to : squared(from, to))] };
  const shape = { rect: [...from, ...to] }, [x, y] = centre(shape);
  if (tool.key === "flights") shape.down = Math.abs(to[0] - from[0]) > Math.abs(to[1] - from[1]) ? [to[0], y] : [x, to[1]];
  return shape;
}

function squared([x1, y1], [x2, y2]) {
  const dx = Math.abs(x2 - x1), dy = Math.abs(y2 - y1);
  return [dx < SQUARE_WITHIN * dy ? x1 : x2, dy < SQUARE_WITHIN * dx ? y1 : y2];
}

export function moved(shape, dx, dy) {
  const shift = (numbers) => numbers.map((value, k) => value + (k % 2 ? dy : dx));
  const result = { ...shape };
  for (const key of ["line", "rect", "down"]) if (shape[key]) result[key] = shift(shape[key]);
  if (shape.circle) result.circle = [...shift(centre(shape)), shape.circle[2]];
  for (const key of ["polygon", "path"]) if (shape[key]) result[key] = shape[key].map(shift);
  return result;
}

/** A line or a circle at another length or diameter, about its centre. */
export function resized(shape, size) {
  const middle = centre(shape);
  if (shape.circle) return { ...shape, circle: [...middle, size / 2] };
  return { ...shape, line: shape.line.map((value, k) => middle[k % 2] + ((value - middle[k % 2]) * size) / sizeOf(shape)) };
}

/** An exit that was given a `width` is that wide about its centre, whatever its line. */
export function widened(shape, metresPerPixel) {
  return shape.width && metresPerPixel ? resized(shape, shape.width / metresPerPixel) : shape;
}

export function sizeOf({ line, circle }) {
  return circle ? 2 * circle[2] : between(...ends(line));
}

/** Each handle's place, and the shape that results from dragging it to a point. */
export function handles(shape) {
  const { line, rect, circle, polygon, down } = shape;
  const handle = (at, change) => ({ at, to: (point) => ({ ...shape, ...change(point) }) });
  const own = circle
    ? [handle([circle[0] + circle[2], circle[1]], (point) => ({ circle: circle.with(2, between(circle, point)) }))]
    : corners(shape).map((at, k, all) => handle(at, (point) => {
      if (line) return { line: all.with(k, squared(all[1 - k], point)).flat() };
      return rect ? { rect: [...all[(k + 2) % 4], ...point] } : { polygon: polygon.with(k, point) };
    }));
  return down ? [handle(down, (point) => ({ down: point })), ...own] : own;
}

/** The item under a point: an edge within `reach` comes before the inside of an area. */
export function pick(items, [x, y], reach) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.lineWidth = 2 * reach;
  return items.findLast(({ shape }) => pen.isPointInStroke(outline(shape), x, y))
    ?? items.findLast(({ shape }) => pen.isPointInPath(outline(shape), x, y));
}
