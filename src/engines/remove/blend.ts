// Adds a smooth correction to the patches' votes, which meets the known pixels without a seam and leans towards the
// guide's light inside the hole: a screened Poisson equation, relaxed a few times.
import { allowedShare, ALPHA, CHANNELS, PINNED, ROUGHNESS, type Level } from './level';
import type { Votes } from './vote';

const PASSES = 4;
/** How strongly the guide pulls on a cell, where each of its four neighbours pulls with 1. */
const PULL = 0.04;
const TRUSTED_PULL = 0.45;
const PINNED_PULL = 5;
/** How far the guide may move a colour. */
const LEEWAY = 3;
const MISFIT_LEEWAY = 0.5;
const TRUSTED_LEEWAY = 30;
const MOST_ROUGHENING = 1.3;

interface Correction {
  /** For each cell: what the guide asks for, how strongly, and the correction so far. */
  wanted: Float32Array;
  pulls: Float32Array;
  values: Float32Array;
}

/** The pixels of a level's cells. */
export function copyCells({ cells, pixels }: Level): Float32Array {
  const copy = new Float32Array(cells.length * CHANNELS);
  for (let i = 0; i < copy.length; i++) copy[i] = pixels[cells[(i / CHANNELS) | 0] * CHANNELS + (i % CHANNELS)];
  return copy;
}

/** Where `trust` is 1, nothing limits how far the guide moves a colour. */
export function blend(level: Level, votes: Votes, guide: Float32Array, trust: Float32Array): void {
  const { cells, holeCount, states } = level;
  const wanted = new Float32Array(guide.length);
  const pulls = new Float32Array(holeCount);
  for (let cell = 0; cell < cells.length; cell++) compare(votes, guide, wanted, cell);
  for (let cell = 0; cell < holeCount; cell++) {
    const pinned = states[cells[cell]] === PINNED;
    pulls[cell] = pinned ? PINNED_PULL : PULL + TRUSTED_PULL * trust[cell];
    if (!pinned && trust[cell] < 1) restrain(votes, wanted, cell, trust[cell]);
  }
  const correction = { wanted, pulls, values: wanted.slice() };
  for (let pass = 0; pass < PASSES; pass++) relax(level, correction, pass % 2 === 1);
  write(level, votes.sums, correction.values, guide);
}

/** Turns a cell's sums into their mean, and notes how far the guide is from it. */
function compare({ sums, weights }: Votes, guide: Float32Array, wanted: Float32Array, cell: number): void {
  if (weights[cell] === 0) return;
  const scale = 1 / weights[cell];
  for (let i = cell * CHANNELS; i < (cell + 1) * CHANNELS; i++) {
    sums[i] *= scale;
    wanted[i] = guide[i] - sums[i];
  }
}

/** The guide gets more say where it is trusted, and where the patches fit badly. */
function restrain(votes: Votes, wanted: Float32Array, cell: number, trust: number): void {
  const at = cell * CHANNELS;
  const misfit = Math.sqrt(votes.shares[cell] / votes.weights[cell] / 3);
  const squared = wanted[at] ** 2 + wanted[at + 1] ** 2 + wanted[at + 2] ** 2 + wanted[at + ALPHA] ** 2;
  const share = allowedShare(
    squared,
    LEEWAY + MISFIT_LEEWAY * misfit + TRUSTED_LEEWAY * trust,
    votes.sums[at + ROUGHNESS],
  );
  for (let c = 0; c <= ALPHA; c++) wanted[at + c] *= share;
}

function relax(level: Level, correction: Correction, backwards: boolean): void {
  const { width, cells, slots, holeCount } = level;
  const { wanted, pulls, values } = correction;
  for (let n = 0; n < holeCount; n++) {
    const cell = backwards ? holeCount - 1 - n : n;
    const at = cells[cell];
    const x = at % width;
    const left = (slots[at - Math.min(1, x)] - 1) * CHANNELS;
    const right = (slots[at + Math.min(1, width - 1 - x)] - 1) * CHANNELS;
    const up = (slots[at >= width ? at - width : at] - 1) * CHANNELS;
    const down = (slots[at + width < slots.length ? at + width : at] - 1) * CHANNELS;
    const pull = pulls[cell];
    const scale = 1 / (4 + pull);
    for (let c = 0, i = cell * CHANNELS; c < CHANNELS; c++, i++) {
      values[i] = (values[left + c] + values[right + c] + values[up + c] + values[down + c] + pull * wanted[i]) * scale;
    }
  }
}

function write(
  { cells, holeCount, pixels }: Level,
  means: Float32Array,
  correction: Float32Array,
  guide: Float32Array,
): void {
  for (let cell = 0, i = 0; cell < holeCount; cell++) {
    for (let c = 0; c < CHANNELS; c++, i++) pixels[cells[cell] * CHANNELS + c] = means[i] + correction[i];
    // A rough patch must not raise the roughness that is looked for, or one bad match would justify itself.
    const at = cells[cell] * CHANNELS + ROUGHNESS;
    pixels[at] = Math.min(pixels[at], MOST_ROUGHENING * guide[cell * CHANNELS + ROUGHNESS]);
  }
}
