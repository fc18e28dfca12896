import type { Point } from '../../protocol/geometry';
import { changeAlong, grainAt } from './grain';
import { ALPHA, CHANNELS, KNOWN, type Level } from './level';

/** How far a profile reaches to each side of its edge, in pixels. */
export const HALF_WIDTH = 4;
export const PROFILE_LENGTH = 2 * HALF_WIDTH + 1;
/** How many profiles are read along an edge, going away from the hole. */
const STEPS = 6;
const MOST_STUBS = 64;
/** The weakest edge that is followed, as its mean squared slope. */
const FAINTEST = 12;

/** How many times more an edge must vary across than along. */
const CLARITY = 3;

/** A straight edge or line of the picture, where it runs into the hole. */
export interface Stub extends Point {
  /** The direction into the hole. */
  angle: number;
  /** The pixels across the edge, from its left to its right as seen along `angle`. */
  profile: Float32Array;
  /** The variance across the profile. */
  contrast: number;
  /** The variance along the edge. */
  noise: number;
  /** How many pixels of its length were read. */
  span: number;
}

/** Adds the pixel at a fractional place to `sums`, and returns its squared length, or -1 if it is not known. */
function addSample(
  { width, height, pixels, states }: Level,
  x: number,
  y: number,
  sums: Float32Array,
  to: number,
): number {
  if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) return -1;
  const at = (y | 0) * width + (x | 0);
  if (
    states[at] !== KNOWN ||
    states[at + 1] !== KNOWN ||
    states[at + width] !== KNOWN ||
    states[at + width + 1] !== KNOWN
  )
    return -1;
  const fx = x - (x | 0);
  const fy = y - (y | 0);
  let squared = 0;
  for (let c = 0, p = at * CHANNELS, q = p + width * CHANNELS; c < CHANNELS; c++, p++, q++) {
    const upper = pixels[p] + fx * (pixels[p + CHANNELS] - pixels[p]);
    const value = upper + fy * (pixels[q] + fx * (pixels[q + CHANNELS] - pixels[q]) - upper);
    sums[to + c] += value;
    if (c <= ALPHA) squared += value * value;
  }
  return squared;
}

/** What lies behind (x, y) when looking along `angle`, or nothing if too little of it is known. */
function readStub(level: Level, x: number, y: number, angle: number, spacing: number): Stub | undefined {
  const dx = Math.cos(angle);
  const dy = Math.sin(angle);
  const profile = new Float32Array(PROFILE_LENGTH * CHANNELS);
  let noise = 0;
  for (let side = -HALF_WIDTH, to = 0; side <= HALF_WIDTH; side++, to += CHANNELS) {
    let count = 0;
    let squares = 0;
    for (let step = 0; step < STEPS; step++) {
      const back = 1 + step * spacing;
      const squared = addSample(level, x - back * dx - side * dy, y - back * dy + side * dx, profile, to);
      if (squared < 0) continue;
      squares += squared;
      count++;
    }
    if (count < STEPS / 2) return undefined;
    for (let c = 0; c < CHANNELS; c++) profile[to + c] /= count;
    for (let c = 0; c <= ALPHA; c++) squares -= count * profile[to + c] * profile[to + c];
    noise += Math.max(0, squares) / (count - 1) / PROFILE_LENGTH;
  }
  let contrast = 0;
  for (let c = 0; c <= ALPHA; c++) {
    let sum = 0;
    for (let i = c; i < profile.length; i += CHANNELS) {
      sum += profile[i];
      contrast += (profile[i] * profile[i]) / PROFILE_LENGTH;
    }
    contrast -= (sum / PROFILE_LENGTH) ** 2;
  }
  return { x, y, angle, profile, contrast, noise, span: STEPS * spacing };
}

/** Turns a stub until the picture changes least along it. */
function aim(level: Level, stub: Stub, spacing: number): Stub {
  let best = stub;
  for (let turn = 0.1; turn > 0.01; turn /= 2) {
    for (const angle of [best.angle - turn, best.angle + turn]) {
      const turned = readStub(level, stub.x, stub.y, angle, spacing);
      if (turned && turned.noise < best.noise) best = turned;
    }
  }
  return best;
}

/** One channel of a stub's profile, `side` pixels from its middle. */
export function profileAt({ profile }: Stub, side: number, channel: number): number {
  const at = Math.min(PROFILE_LENGTH - 1.001, Math.max(0, side + HALF_WIDTH));
  const i = (at | 0) * CHANNELS + channel;
  return profile[i] + (at - (at | 0)) * (profile[i + CHANNELS] - profile[i]);
}

/** The clear, straight edges that run into the hole, strongest first. Their profiles are read `spacing` pixels apart. */
export function findStubs(level: Level, spacing: number): Stub[] {
  const { width, cells, holeCount } = level;
  const starts = Array.from(cells.subarray(holeCount), (at) => {
    const { xx, yy } = grainAt(level, at, 1);
    return { at, strength: xx + yy };
  })
    .filter(({ strength }) => strength > FAINTEST)
    .sort((a, b) => b.strength - a.strength);
  const tried: Point[] = [];
  const stubs: Stub[] = [];
  for (const { at } of starts) {
    const [x, y] = [at % width, Math.floor(at / width)];
    if (tried.some((other) => Math.abs(other.x - x) + Math.abs(other.y - y) <= HALF_WIDTH)) continue;
    if (tried.push({ x, y }) > 4 * MOST_STUBS || stubs.length === MOST_STUBS) break;
    const grain = grainAt(level, at, 4);
    const angle = Math.atan2(2 * grain.xy, grain.xx - grain.yy) / 2 + Math.PI / 2;
    if (changeAlong(grain, Math.cos(angle), Math.sin(angle)) > 0.2 * (grain.xx + grain.yy)) continue;
    const rough = readStub(level, x, y, angle, spacing) ?? readStub(level, x, y, angle + Math.PI, spacing);
    if (!rough || rough.contrast < 0.7 * rough.noise) continue;
    const stub = aim(level, rough, spacing);
    if (stub.contrast > CLARITY * stub.noise + FAINTEST) stubs.push(stub);
  }
  return stubs;
}
