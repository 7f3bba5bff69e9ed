// One recorded run, unpacked from what encoding.py wrote. People are in order of leaving, the last
// first, so each frame holds the first so many of them.

const JUMPED = 128;

export async function unpack(take) {
  const text = atob(take.packed);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Tracks(take, await new Response(stream).arrayBuffer());
}

class Tracks {
  constructor(take, buffer) {
    Object.assign(this, take);
    const people = (this.people = take.counts[0]);
    this.firsts = [0];
    for (const count of take.counts) this.firsts.push(this.firsts.at(-1) + count);
    const rows = this.firsts.at(-1);
    this.startS = new Float32Array(buffer, 0, people);
    this.exitS = new Float32Array(buffer, 4 * people, people);
    const plane = (k) => new Uint8Array(buffer, 8 * people + k * rows, rows);
    this.xs = this.#summed(plane(0), plane(2));
    this.ys = this.#summed(plane(1), plane(3));
    this.marks = plane(4);
    this.x = new Float32Array(people);
    this.y = new Float32Array(people);
    this.shade = new Int8Array(people);
  }

  #summed(low, high) {
    const places = new Uint16Array(low.length);
    this.counts.forEach((count, frame) => {
      const first = this.firsts[frame], back = this.counts[frame - 1];
      for (let row = first; row < first + count; row++) {
        places[row] = (frame ? places[row - back] : 0) + low[row] + 256 * high[row] - 128;
      }
    });
    return places;
  }

  /** Brings `x`, `y` and `shade` (-1 while waiting) of the first `inside` people to this time. */
  seek(time, byForce = false) {
    const { xs, ys, marks, quantumM, startS, exitS, stepS, x, y, shade } = this;
    const now = Math.fround(Math.min(time, this.endS));
    const frame = Math.min(Math.floor(now / stepS), this.counts.length - 2);
    const from = this.firsts[frame], to = this.firsts[frame + 1], since = now - frame * stepS;
    let i = 0, waiting = 0;
    for (; i < this.counts[frame + 1] && exitS[i] > now; i++) {
      const a = from + i, b = to + i;
      // A change of floor is a jump on the plan, with no places in between.
      const part = marks[b] & JUMPED ? 0 : Math.min(1, since / Math.min(stepS, exitS[i] - frame * stepS));
      x[i] = (xs[a] + (xs[b] - xs[a]) * part) * quantumM;
      y[i] = (ys[a] + (ys[b] - ys[a]) * part) * quantumM;
      shade[i] = startS[i] > now ? -1 : (marks[a] >> (byForce ? 3 : 0)) & 7;
      waiting += shade[i] < 0;
    }
    Object.assign(this, { inside: i, waiting, level: i ? this.worst[frame] : "–" });
  }
}
