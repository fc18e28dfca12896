import { ALPHA, CHANNELS, PATCH, ROUGHNESS } from './level';
import type { PatchGrid } from './patch-grid';

/** A patch counts most at its middle, which keeps the mean of overlapping ones from blurring. */
const BELL = new Float32Array(PATCH).map((_, at) => Math.sin((Math.PI * (at + 0.5)) / PATCH) ** 3);

/** What the matched patches make of each of a level's cells. The mean is `sums / weights`. */
export interface Votes {
  sums: Float32Array;
  weights: Float32Array;
  /** The weights that the same patches would have if each cost 1. */
  shares: Float32Array;
}

export function vote(patches: PatchGrid): Votes {
  const count = patches.level.cells.length;
  const votes = {
    sums: new Float32Array(count * CHANNELS),
    weights: new Float32Array(count),
    shares: new Float32Array(count),
  };
  for (let index = 0; index < patches.targets.length; index++) addPatch(patches, index, votes);
  return votes;
}

function addPatch(patches: PatchGrid, index: number, { sums, weights, shares }: Votes): void {
  const { level, targets, sources, costs, shifts } = patches;
  const { width, pixels, slots } = level;
  const fit = 1 / costs[index];
  for (let y = 0; y < PATCH; y++) {
    for (let x = 0; x < PATCH; x++) {
      const cell = slots[targets[index] + y * width + x] - 1;
      if (cell < 0) continue;
      const weight = fit * BELL[x] * BELL[y];
      const from = (sources[index] + y * width + x) * CHANNELS;
      const to = cell * CHANNELS;
      sums[to] += weight * (pixels[from] + shifts[3 * index]);
      sums[to + 1] += weight * (pixels[from + 1] + shifts[3 * index + 1]);
      sums[to + 2] += weight * (pixels[from + 2] + shifts[3 * index + 2]);
      sums[to + ALPHA] += weight * pixels[from + ALPHA];
      sums[to + ROUGHNESS] += weight * pixels[from + ROUGHNESS];
      weights[cell] += weight;
      shares[cell] += BELL[x] * BELL[y];
    }
  }
}
