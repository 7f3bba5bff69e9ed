// Drawing a crowd.

const MOST_SMOOTH = 1500; // people in sight; more are stamped pixel by pixel, which is far quicker
const RIM = "#55606b";

let sheet = null; // a canvas and its pixels, kept from frame to frame

/** Paints and counts the people in a floor's box. Their y is up. `colours` begins with that of waiting. */
export function paintPeople(stage, tracks, box, { colours, paleRim }, bodyM) {
  const { scale, x0, y0, width, height } = stage;
  const radius = Math.max(bodyM * scale, 1.4), places = colours.map(() => []);
  const [left, top] = stage.at(box[0], box[1]), [right, bottom] = stage.at(box[2], box[3]);
  let here = 0, seen = 0;
  for (let i = 0; i < tracks.inside; i++) {
    const x = x0 + tracks.x[i] * scale, y = y0 - tracks.y[i] * scale;
    if (x < left || x > right || y < top || y > bottom) continue;
    here++;
    if (x < -radius || x > width + radius || y < -radius || y > height + radius) continue;
    places[tracks.shade[i] + 1].push(x, y);
    seen++;
  }
  const layers = places.flatMap((list, shade) => {
    const pale = shade === 1 || shade === 2; // would be lost on white floor without a rim
    if (!pale && (radius < 2.5 || seen > MOST_SMOOTH)) return [[list, colours[shade], radius]];
    return [[list, pale ? paleRim : RIM, radius + 0.35], [list, colours[shade], radius - 0.45]];
  });
  (seen > MOST_SMOOTH ? stamp : fill)(stage, layers);
  return here;
}

function fill({ pen }, layers) {
  for (const [places, colour, radius] of layers) {
    pen.fillStyle = colour;
    for (let k = 0; k < places.length; k += 2) {
      pen.beginPath();
      pen.arc(places[k], places[k + 1], radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

function stamp({ pen, width, height }, layers) {
  const columns = pen.canvas.width, rows = pen.canvas.height, ratio = columns / width;
  if (sheet?.image.width !== columns || sheet.image.height !== rows) {
    sheet = { canvas: new OffscreenCanvas(columns, rows), image: new ImageData(columns, rows) };
  }
  const pixels = new Uint32Array(sheet.image.data.buffer).fill(0);
  for (const [places, colour, radius] of layers) {
    const value = new Uint32Array(Uint8Array.of(...colour.match(/\w\w/g).map((hex) => parseInt(hex, 16)), 255).buffer)[0];
    const reach = radius * ratio;
    for (let k = 0; k < places.length; k += 2) {
      const x = places[k] * ratio, y = places[k + 1] * ratio;
      for (let row = Math.max(Math.ceil(y - reach), 0); row <= y + reach && row < rows; row++) {
        const half = Math.sqrt(reach * reach - (row - y) ** 2), last = Math.min(x + half, columns - 1);
        for (let column = Math.max(Math.ceil(x - half), 0); column <= last; column++) pixels[row * columns + column] = value;
      }
    }
  }
  sheet.canvas.getContext("2d").putImageData(sheet.image, 0, 0);
  pen.drawImage(sheet.canvas, 0, 0, width, height);
}
