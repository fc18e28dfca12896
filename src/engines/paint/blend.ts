import { clamped } from '../local/colour';
import type { Raster } from '../picture';
import { spread } from './spread';

export interface Surroundings {
  original: Uint8Array;
  /** The hole, and the pixels around it that resampling may have mixed with it. */
  touched: Uint8Array;
}

/** A larger difference is other content, not a colour shift, and must not tint what was painted. */
const MOST_SHIFT = 40;
/** The same for a step at the hole's edge, where the painting's own subject may be the cause. */
const MOST_STEP = 14;
const CELL = 8;
const FEATHER = [0.6, 0.5, 0.4];

/** Makes the painted `image` meet `original` at the hole's edge, and gives it the original's transparency. */
export function blend(image: Raster, hole: Uint8Array, { original, touched }: Surroundings): void {
  const pixels = clamped(image.data);
  for (let at = 0; at < pixels.length; at += 4) {
    const showing = 1 - pixels[at + 3] / 255;
    if (showing > 0) for (let c = at; c < at + 3; c++) pixels[c] += (original[c] - pixels[c]) * showing;
    pixels[at + 3] = original[at + 3];
  }
  const edge = edgePairs(image, hole);
  undoShift(image, touched, original);
  undoStep(pixels, hole, original, edge);
  feather(image, hole, original, edge);
  for (let at = 0; at < pixels.length; at += 4) {
    if (original[at + 3] === 0) for (let c = at; c < at + 3; c++) pixels[c] = original[c];
  }
}

function neighbours(i: number, { width, height }: Raster): number[] {
  const x = i % width;
  return [x > 0 ? i - 1 : -1, x < width - 1 ? i + 1 : -1, i - width, i + width].filter(
    (other) => other >= 0 && other < width * height,
  );
}

/** Visible neighbours across the hole's edge: the one inside, and the one outside. */
function edgePairs(image: Raster, hole: Uint8Array): [number, number][] {
  const { width, data } = image;
  const pairs: [number, number][] = [];
  for (let i = 0; i < hole.length; i++) {
    if (!hole[i] || (hole[i - 1] && hole[i + 1] && hole[i - width] && hole[i + width])) continue;
    for (const other of neighbours(i, image)) if (!hole[other] && data[other * 4 + 3] > 0) pairs.push([i, other]);
  }
  return pairs;
}

/** Measures how the painter shifted the colours that it should have kept, and takes that shift out everywhere. */
function undoShift({ data, width, height }: Raster, touched: Uint8Array, original: Uint8Array): void {
  const [across, down] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
  const sums = new Float32Array(across * down * 4);
  const cellOf = (x: number, y: number): number => (((y / CELL) | 0) * across + ((x / CELL) | 0)) * 4;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      if (touched[i] || original[i * 4 + 3] === 0) continue;
      const cell = cellOf(x, y);
      for (let c = 0; c < 3; c++) sums[cell + c] += original[i * 4 + c] - data[i * 4 + c];
      sums[cell + 3]++;
    }
  }
  let [agreeing, differing] = [0, 0];
  for (let cell = 0; cell < sums.length; cell += 4) {
    const count = sums[cell + 3];
    const differs = sums.subarray(cell, cell + 3).some((sum) => Math.abs(sum) > MOST_SHIFT * count);
    if (differs) sums.fill(0, cell, cell + 4);
    if (differs) differing += count;
    else agreeing += count;
  }
  if (agreeing <= differing) return;
  const shiftAt = spread(sums, across, down, CELL * CELL);
  const pixels = clamped(data);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      for (let c = 0; c < 3; c++) pixels[at + c] += shiftAt((x + 0.5) / CELL, (y + 0.5) / CELL, c);
    }
  }
}

/** Some painters paste the surroundings back themselves. Their shift shows only as a step at the hole's edge. */
function undoStep(pixels: Uint8ClampedArray, hole: Uint8Array, original: Uint8Array, edge: [number, number][]): void {
  if (edge.length === 0) return;
  const quartiles = [0, 1, 2].map((c) => {
    const steps = Int16Array.from(edge, ([inner, outer]) => original[outer * 4 + c] - pixels[inner * 4 + c]).sort();
    return [0.25, 0.5, 0.75].map((share) => steps[Math.floor(share * steps.length)]);
  });
  if (quartiles.some(([, median]) => Math.abs(median) > MOST_STEP)) return;
  for (const [c, [low, median, high]] of quartiles.entries()) {
    // On a busy picture a short edge gives a median that is only chance.
    if (Math.abs(median) * Math.sqrt(edge.length) <= 4 * (high - low)) continue;
    for (let i = 0; i < hole.length; i++) if (hole[i]) pixels[i * 4 + c] += median;
  }
}

/**
 * Fades what still differs just outside the edge into the hole's first pixels.
 * It never mixes in the original's own hole, which would leave a ghost of a removed thing.
 */
function feather(image: Raster, hole: Uint8Array, original: Uint8Array, edge: [number, number][]): void {
  const pixels = clamped(image.data);
  const rests = new Map<number, number[]>();
  for (const [inner, outer] of edge) {
    // A difference counts only as far as it also shows as a step across the edge.
    const rest = [0, 1, 2].map((c) => {
      const [missed, step] = [outer, inner].map((i) => original[outer * 4 + c] - pixels[i * 4 + c]);
      return Math.max(Math.min(missed, step), Math.min(0, Math.max(missed, step)));
    });
    rests.set(outer, rest);
  }
  let ring = new Set(edge.map(([inner]) => inner));
  for (const share of FEATHER) {
    const faded = [...ring].map((i) => {
      const known = neighbours(i, image).flatMap((other) => (rests.has(other) ? [rests.get(other) as number[]] : []));
      return [i, [0, 1, 2].map((c) => (share * known.reduce((sum, rest) => sum + rest[c], 0)) / known.length)] as const;
    });
    for (const [i, rest] of faded) {
      rests.set(i, rest);
      for (let c = 0; c < 3; c++) pixels[i * 4 + c] += rest[c];
    }
    ring = new Set([...ring].flatMap((i) => neighbours(i, image)).filter((i) => hole[i] && !rests.has(i)));
  }
}
