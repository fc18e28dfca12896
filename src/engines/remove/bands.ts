import { CHANNELS, KNOWN, PINNED, type Level } from './level';
import { HALF_WIDTH, profileAt, type Stub } from './stubs';

/** The strip along an edge that enters the hole at one stub and leaves it at another. */
export interface Band {
  from: Stub;
  to: Stub;
  /** The angle between its curve and the straight way, at each end. */
  bend: number;
  /** How far the edge moves sideways within the profile, from one end to the other. */
  slide: number;
}

/** Under a pixel, so that a slanted band misses none. */
const STEP = 0.7;

/** Paints and pins a band's pixels. `weights` holds, for each cell, how much earlier bands have put there. */
export function paintBand(level: Level, band: Band, weights: Float32Array): void {
  const { width, height, states, slots } = level;
  const { from, to, bend } = band;
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const bulge = Math.tan(bend);
  for (let along = -HALF_WIDTH; along <= length + HALF_WIDTH; along += STEP * Math.cos(bend)) {
    const t = along / length;
    const middleX = from.x + t * dx - bulge * t * (1 - t) * dy;
    const middleY = from.y + t * dy + bulge * t * (1 - t) * dx;
    const heading = Math.atan2(dy, dx) + Math.atan(bulge * (1 - 2 * t));
    const sideX = -Math.sin(heading);
    const sideY = Math.cos(heading);
    for (let offset = -HALF_WIDTH; offset < HALF_WIDTH + STEP / 2; offset += STEP) {
      const x = Math.round(middleX + offset * sideX);
      const y = Math.round(middleY + offset * sideY);
      const at = y * width + x;
      if (x < 0 || y < 0 || x >= width || y >= height || slots[at] === 0 || states[at] === KNOWN) continue;
      paintPixel(level, band, weights, at, Math.min(1, Math.max(0, t)), (x - middleX) * sideX + (y - middleY) * sideY);
    }
  }
}

/** Paints the pixel that is `t` of the way along the band, and `side` pixels from its middle. */
function paintPixel(
  { pixels, states, slots }: Level,
  band: Band,
  weights: Float32Array,
  at: number,
  t: number,
  side: number,
): void {
  const { from, to, slide } = band;
  const colour: number[] = [];
  // Where lines cross, the pixel that stands out more from its own background wins.
  let weight = 1;
  for (let c = 0; c < CHANNELS; c++) {
    colour[c] = (1 - t) * profileAt(from, side - t * slide, c) + t * profileAt(to, -side - (1 - t) * slide, c);
    weight += (colour[c] - (profileAt(from, -HALF_WIDTH, c) + profileAt(from, HALF_WIDTH, c)) / 2) ** 2;
  }
  weight /= 1 + side * side;
  weights[slots[at] - 1] += weight;
  const share = weight / weights[slots[at] - 1];
  for (let c = 0; c < CHANNELS; c++) pixels[at * CHANNELS + c] += share * (colour[c] - pixels[at * CHANNELS + c]);
  states[at] = PINNED;
}
