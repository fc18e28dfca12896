// Tiles, stripes, grids and flat colour repeat exactly, which patches only get nearly right. If one shift maps the
// hole's surroundings onto themselves, the hole is filled by that shift alone.
import type { Point } from '../../protocol/geometry';
import { thicknessOf } from './hole-shape';
import { CHANNELS, difference, HOLE, KNOWN, ROUGHNESS, type Level } from './level';
import { flattenHole } from './pyramid';

const PROBES = 256;
const LONGEST_SHIFT = 160;
/** How well a shift must fit, as a share of how badly a nudge of two pixels does. */
const MOST_MISFIT = 0.2;

/** Returns whether there was a pattern. If not, the hole's pixels are left in any state. */
export function repeatPattern(level: Level, margin: number): boolean {
  if (isSurroundedByOneColour(level)) {
    flattenHole(level);
    return true;
  }
  const probes = chooseProbes(level);
  const limit = 0.01 + MOST_MISFIT * (detailAt(level, probes, 2, 0) + detailAt(level, probes, 0, 2));
  // A short shift would repeat the same grain many times over.
  const shortest = Math.min(64, Math.max(8, thicknessOf(level.hole) / 2));
  const shift = findShift(level, probes, shortest, Math.min(LONGEST_SHIFT, Math.round(margin / 2)), limit);
  return shift !== undefined && copyAlong(level, shift) <= 1.5 * limit;
}

function isSurroundedByOneColour({ pixels, cells, holeCount }: Level): boolean {
  return cells.subarray(holeCount).every((at) => difference(pixels, at, cells[holeCount]) === 0);
}

/** Known pixels spread around the hole, the roughest first, since those rule out a shift soonest. */
function chooseProbes({ pixels, cells, holeCount }: Level): Int32Array {
  const ring = cells.subarray(holeCount);
  const goldenRatio = 0.618034;
  return new Int32Array(PROBES)
    .map((_, i) => ring[Math.floor(((i * goldenRatio) % 1) * ring.length)])
    .sort((a, b) => pixels[b * CHANNELS + ROUGHNESS] - pixels[a * CHANNELS + ROUGHNESS]);
}

/** The mean squared change over a nudge, without the few largest: one edge is not a pattern. */
function detailAt({ pixels, states, width }: Level, probes: Int32Array, dx: number, dy: number): number {
  const nudge = dy * width + dx;
  const changes = Float32Array.from(probes, (at) =>
    difference(pixels, at, [at + nudge, at - nudge].find((other) => states[other] === KNOWN) ?? at),
  );
  return (
    changes
      .sort()
      .subarray(0, -PROBES / 32)
      .reduce((sum, change) => sum + change, 0) / PROBES
  );
}

function findShift(
  level: Level,
  probes: Int32Array,
  shortest: number,
  longest: number,
  limit: number,
): Point | undefined {
  let best: Point | undefined;
  for (let y = 0; y <= longest; y++) {
    for (let x = y === 0 ? 0 : -longest; x <= longest; x++) {
      if (x * x + y * y < shortest * shortest) continue;
      const value = misfit(level, probes, x, y, limit);
      if (value >= limit) continue;
      [limit, best] = [value, { x, y }];
      if (value === 0) return best;
    }
  }
  return best;
}

/** The mean squared difference between the probes and the known pixels a shift away, or Infinity once past `limit`. */
function misfit(level: Level, probes: Int32Array, dx: number, dy: number, limit: number): number {
  let sum = 0;
  for (let i = 0; i < PROBES; i++) {
    const way = i & 1 ? 1 : -1;
    let other = stepOut(level, probes[i], (way * dx) | 0, (way * dy) | 0);
    if (other < 0) other = stepOut(level, probes[i], (-way * dx) | 0, (-way * dy) | 0);
    if (other < 0) return Infinity;
    sum += difference(level.pixels, probes[i], other);
    // The first probes are the roughest, so they may use more than their share.
    if (sum > limit * Math.min(PROBES, 8 + 4 * i)) return Infinity;
  }
  return sum / PROBES;
}

/** The first pixel out of the hole, some whole shifts from `at`, or -1 if that one is not known. */
function stepOut({ width, height, states }: Level, at: number, dx: number, dy: number): number {
  let x = at % width;
  let y = (at - x) / width;
  do {
    x += dx;
    y += dy;
    if (x < 0 || y < 0 || x >= width || y >= height) return -1;
  } while (states[y * width + x] === HOLE);
  return states[y * width + x] === KNOWN ? y * width + x : -1;
}

/**
 * Fades from the copy on one side to the copy on the other, which evens out the light. Returns their mean squared
 * difference: it is large if something that is not the pattern was copied.
 */
function copyAlong(level: Level, { x, y }: Point): number {
  const { pixels, cells, holeCount } = level;
  let disagreement = 0;
  for (let cell = 0; cell < holeCount; cell++) {
    const at = cells[cell];
    const ahead = stepOut(level, at, x, y);
    const behind = stepOut(level, at, -x, -y);
    if (ahead < 0 && behind < 0) return Infinity;
    const first = ahead < 0 ? behind : ahead;
    // With a copy on one side only, the next one out vouches for it.
    const second = ahead < 0 ? stepOut(level, behind, -x, -y) : behind < 0 ? stepOut(level, ahead, x, y) : behind;
    if (second >= 0) disagreement += difference(pixels, first, second);
    const share = ahead < 0 || behind < 0 ? 0 : (at - ahead) / (behind - ahead);
    const other = share > 0 ? behind : first;
    for (let c = 0; c < CHANNELS; c++) {
      pixels[at * CHANNELS + c] = (1 - share) * pixels[first * CHANNELS + c] + share * pixels[other * CHANNELS + c];
    }
  }
  return disagreement / holeCount;
}
