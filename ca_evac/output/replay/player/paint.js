// Drawing on the stage that `Viewport.begin` returns.

export const INK = "#1f2933", GREEN = "#009e73", GREY = "#66717d", PURPLE = "#a8508a";

export function paintImage({ pen, at, scale }, image, [left, top, right, bottom]) {
  pen.drawImage(image, ...at(left, top), (right - left) * scale, (bottom - top) * scale);
}

export function paintLine({ pen, at }, [x1, y1, x2, y2], colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.beginPath();
  pen.moveTo(...at(x1, y1));
  pen.lineTo(...at(x2, y2));
  pen.stroke();
}

/** `rings` are an area's edges on the plan, which has y up. */
export function paintArea({ pen, at }, rings, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  for (const ring of rings) ring.forEach(([x, y], k) => pen[k ? "lineTo" : "moveTo"](...at(x, -y)));
  pen.fill();
}

/** A label centred on a point of the canvas, and kept on it if that point is near. */
export function paintLabel({ pen, width, height, labels }, text, [x, y], colour = INK) {
  const half = pen.measureText(text).width / 2 + 5;
  if (x < -half || x > width + half || y < -20 || y > height + 20) return;
  x = Math.min(Math.max(x, half), width - half);
  y = Math.min(Math.max(y, 10), height - 10);
  labels.push({ x, y, half });
  Object.assign(pen, { fillStyle: "#ffffffe6", strokeStyle: colour, lineWidth: 1, textAlign: "center", textBaseline: "middle" });
  pen.beginPath();
  pen.roundRect(x - half, y - 9, 2 * half, 18, 4);
  pen.fill();
  pen.stroke();
  pen.fillStyle = INK;
  pen.fillText(text, x, y + 0.5);
}

/** An exit's threshold, with `text` outside it, or above it for lack of room. Outside is to the left of its line. */
export function paintExit(stage, line, text, closed) {
  const [x1, y1, x2, y2] = line, colour = closed ? GREY : GREEN;
  paintLine(stage, line, colour, 4);
  if (!text) return;
  const length = Math.hypot(x2 - x1, y2 - y1), [x, y] = stage.at((x1 + x2) / 2, (y1 + y2) / 2);
  const away = stage.pen.measureText(text).width / 2 + 14;
  const dx = (away * (y2 - y1)) / length, fits = x + 2 * dx > -12 && x + 2 * dx < stage.width + 12;
  const above = (Math.abs(y2 - y1) * stage.scale) / 2 + 14;
  paintLabel(stage, text, fits ? [x + dx, y - (18 * (x2 - x1)) / length] : [x, y - above], colour);
}

export function paintScaleBar({ pen, scale, height }, metresPerUnit) {
  const most = (90 / scale) * metresPerUnit, power = 10 ** Math.floor(Math.log10(most));
  const metres = power * [5, 2, 1].find((step) => step * power <= most * 1.001);
  const length = (metres / metresPerUnit) * scale;
  Object.assign(pen, { fillStyle: "#ffffffcc", textAlign: "left", textBaseline: "middle" });
  pen.fillRect(4, height - 22, length + 54, 18);
  pen.fillStyle = INK;
  pen.fillRect(10, height - 14, length, 3);
  pen.fillText(`${+metres.toPrecision(1)} m`, length + 15, height - 12);
}
