import { ALPHA, CHANNELS, difference, KNOWN, PINNED, type Level } from './level';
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
/** Two colours that differ by less than this share of an edge's own step are not its two sides. */
const HIDDEN_STEP = 0.02;

/** Paints and pins a band's pixels. `weights` holds, for each cell, how much earlier bands have put there. */
export function paintBand(level: Level, band: Band, weights: Float32Array): void {
  const { width, height, states, slots } = level;
  const { from, to, bend } = band;
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const bulge = Math.tan(bend);
  const step = stepAcross(from);
  for (let along = -HALF_WIDTH; along <= length + HALF_WIDTH; along += STEP * Math.cos(bend)) {
    const t = along / length;
    const middleX = from.x + t * dx - bulge * t * (1 - t) * dy;
    const middleY = from.y + t * dy + bulge * t * (1 - t) * dx;
    const heading = Math.atan2(dy, dx) + Math.atan(bulge * (1 - 2 * t));
    const sideX = -Math.sin(heading);
    const sideY = Math.cos(heading);
    const reach = Math.min(along, length - along);
    if (isHidden(level, middleX, middleY, sideX, sideY, reach, step)) continue;
    for (let offset = -HALF_WIDTH; offset < HALF_WIDTH + STEP / 2; offset += STEP) {
      const x = Math.round(middleX + offset * sideX);
      const y = Math.round(middleY + offset * sideY);
      const at = y * width + x;
      if (x < 0 || y < 0 || x >= width || y >= height || slots[at] === 0 || states[at] === KNOWN) continue;
      paintPixel(level, band, weights, at, Math.min(1, Math.max(0, t)), (x - middleX) * sideX + (y - middleY) * sideY);
    }
  }
}

/** The squared difference between a stub's two sides. It is 0 for a thin line, which has one background. */
function stepAcross(stub: Stub): number {
  let sum = 0;
  for (let c = 0; c <= ALPHA; c++) sum += (profileAt(stub, -HALF_WIDTH, c) - profileAt(stub, HALF_WIDTH, c)) ** 2;
  return sum > stub.contrast ? sum : 0;
}

/** Whether something stands in front of an edge here: within `reach`, both of its sides show one colour. */
function isHidden(
  level: Level,
  x: number,
  y: number,
  sideX: number,
  sideY: number,
  reach: number,
  step: number,
): boolean {
  const left = firstKnown(level, x, y, -sideX, -sideY, reach);
  const right = left < 0 ? -1 : firstKnown(level, x, y, sideX, sideY, reach);
  return right >= 0 && difference(level.pixels, left, right) < HIDDEN_STEP * step;
}

function firstKnown(
  { width, height, states }: Level,
  x: number,
  y: number,
  dx: number,
  dy: number,
  reach: number,
): number {
  for (let far = HALF_WIDTH; far < reach; far += 2) {
    const column = Math.round(x + far * dx);
    const row = Math.round(y + far * dy);
    if (column < 0 || row < 0 || column >= width || row >= height) break;
    if (states[row * width + column] === KNOWN) return row * width + column;
  }
  return -1;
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
