// A chord is a straight way across the hole, which blends the pixels at its two ends. Each pixel of the hole takes the
// weighted mean of the chords through it. Short chords count most, and those that run with the picture's grain.
import { changeAlong, grainAt, type Grain } from './grain';
import { CHANNELS, difference, HOLE, type Level } from './level';

const DIRECTIONS = 12;
/** How far into the hole, in pixels, chords know about as much as the coarser level does. */
const TRUSTED_DEPTH = 5;
const GRAIN_REACH = 2;
/** Squared changes under these are noise, and do not steer. */
const CALM_ALONG = 10;
const CALM_ACROSS = 40;
const MISMATCH_WEIGHT = 0.02;
/** The squared difference that is assumed between a chord's ends when one is outside the picture. */
const OPEN_END = 300;
/** Scenes lie in level layers, so a level chord counts this much more for each pixel of its length. */
const LEVEL_FAVOUR = 0.1;
const OPEN_LEVEL_FAVOUR = 1;
/** The extra weight of an end for the pixels next to it. */
const END_BOOST = 0.3;

/** Parallel rows that cover the picture once. Pixel `u` of row `line` is at `line + rise[u]` on the other axis. */
interface Direction {
  dx: number;
  dy: number;
  /** Whether `u` is x. */
  flat: boolean;
  rise: Int32Array;
  lines: number;
  uStride: number;
  lineStride: number;
  /** The distance from one pixel of a row to the next. */
  unit: number;
}

/**
 * Draws chords over the hole, and returns how far each cell's result can be trusted, from 0 to 1. With `rimOnly`,
 * the hole already holds a guess, which stays where that trust is low.
 */
export function drawChords(level: Level, rimOnly: boolean): Float32Array {
  const chords = new Chords(level, rimOnly ? Math.ceil(2 * TRUSTED_DEPTH) : level.width + level.height);
  const rim = level.cells.subarray(0, level.holeCount).filter((at) => isOnRim(level, at));
  for (let turn = 0; turn < DIRECTIONS; turn++) {
    const direction = directionOf((Math.PI * turn) / DIRECTIONS, level);
    for (let i = 0; i < rim.length; i++) chords.drawFrom(rim[i], direction);
  }
  return new Float32Array(level.holeCount).map((_, cell) => chords.settle(cell, rimOnly));
}

function directionOf(angle: number, { width, height }: Level): Direction {
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  const flat = Math.abs(dx) >= Math.abs(dy);
  const [slope, length, lines] = flat ? [dy / dx, width, height] : [dx / dy, height, width];
  const rise = new Int32Array(length).map((_, u) => Math.round(u * slope));
  return {
    dx,
    dy,
    flat,
    rise,
    lines,
    uStride: flat ? 1 : width,
    lineStride: flat ? width : 1,
    unit: Math.hypot(1, slope),
  };
}

/** The pixel's number, or -1 outside the picture. */
function pixelOf({ rise, lines, uStride, lineStride }: Direction, line: number, u: number): number {
  if (u < 0 || u >= rise.length) return -1;
  const v = line + rise[u];
  return v < 0 || v >= lines ? -1 : u * uStride + v * lineStride;
}

function isOnRim({ width, states }: Level, at: number): boolean {
  if (states[at] !== HOLE) return false;
  if (at < width || at >= states.length - width || (at + 1) % width <= 1) return true;
  for (let row = at - width; row <= at + width; row += width) {
    if (states[row - 1] !== HOLE || states[row] !== HOLE || states[row + 1] !== HOLE) return true;
  }
  return false;
}

class Chords {
  private readonly sums: Float32Array;
  private readonly weights: Float32Array;
  /** One over the distance from each cell to the nearest end of a chord. */
  private readonly nearness: Float32Array;
  private readonly grains = new Map<number, Grain>();

  /** A chord is drawn for `depth` pixels from each end. */
  constructor(
    private readonly level: Level,
    private readonly depth: number,
  ) {
    this.sums = new Float32Array(level.holeCount * CHANNELS);
    this.weights = new Float32Array(level.holeCount);
    this.nearness = new Float32Array(level.holeCount);
  }

  /** Draws the chord that starts at this pixel of the hole, if one does. */
  drawFrom(at: number, direction: Direction): void {
    const { width, states } = this.level;
    const x = at % width;
    const y = (at - x) / width;
    const first = direction.flat ? x : y;
    const line = (direction.flat ? y : x) - direction.rise[first];
    const before = pixelOf(direction, line, first - 1);
    if (before >= 0 && states[before] === HOLE) return;
    let [end, after] = [first, at];
    while (after >= 0 && states[after] === HOLE) after = pixelOf(direction, line, ++end);

    const steps = end - first + 1;
    if (before >= 0) this.spread(direction, line, first - 1, 1, steps, this.weigh(before, after, steps, direction));
    if (after >= 0) this.spread(direction, line, end, -1, steps, this.weigh(after, before, steps, direction));
  }

  /** Writes a cell's mean into the level, and returns the trust in it. */
  settle(cell: number, rimOnly: boolean): number {
    const { pixels, cells } = this.level;
    if (this.weights[cell] === 0) return 0;
    const near = (TRUSTED_DEPTH * this.nearness[cell]) ** 2;
    // Nearly 1 at the rim, and 0 from twice the trusted depth, past which chords are not drawn.
    const trust = Math.max(0, 1 - 1.0625 / (1 + near * near));
    const share = rimOnly ? trust : 1;
    for (let c = 0, at = cells[cell] * CHANNELS; c < CHANNELS; c++, at++) {
      pixels[at] += share * (this.sums[cell * CHANNELS + c] / this.weights[cell] - pixels[at]);
    }
    return trust;
  }

  /** How much one end of a chord counts. `other` is -1 where the chord leaves the picture. */
  private weigh(end: number, other: number, steps: number, { dx, dy, unit }: Direction): number {
    const grain = this.grainAt(end);
    const along = changeAlong(grain, dx, dy);
    const across = Math.min(changeAlong(grain, dy, -dx), changeAlong(other < 0 ? grain : this.grainAt(other), dy, -dx));
    const mismatch = other < 0 ? OPEN_END + 20 * along : difference(this.level.pixels, end, other);
    const length = steps * unit * (other < 0 ? 1.5 : 1);
    const favour = dy === 0 ? 1 + steps * (other < 0 ? OPEN_LEVEL_FAVOUR : LEVEL_FAVOUR) : 1;
    return (favour * (CALM_ACROSS + across)) / (CALM_ALONG + along + MISMATCH_WEIGHT * mismatch) / (length * length);
  }

  /** Adds the colour of the end at `u` to the chord's pixels, less with each step from it. */
  private spread(direction: Direction, line: number, u: number, way: number, steps: number, weight: number): void {
    const { sums, weights, nearness, depth } = this;
    const { pixels, slots } = this.level;
    const from = pixelOf(direction, line, u) * CHANNELS;
    for (let step = 1; step < steps; step++) {
      if (step > depth) step = Math.max(step, steps - depth);
      const cell = slots[pixelOf(direction, line, u + way * step)] - 1;
      const part = weight * (1 - step / steps) * (1 + (END_BOOST * steps) / step);
      for (let c = 0; c < CHANNELS; c++) sums[cell * CHANNELS + c] += part * pixels[from + c];
      weights[cell] += part;
      nearness[cell] = Math.max(nearness[cell], 1 / (step * direction.unit));
    }
  }

  private grainAt(at: number): Grain {
    let grain = this.grains.get(at);
    if (!grain) this.grains.set(at, (grain = grainAt(this.level, at, GRAIN_REACH)));
    return grain;
  }
}
