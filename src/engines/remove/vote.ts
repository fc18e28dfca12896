import { ALPHA, CHANNELS, PATCH, ROUGHNESS } from './level';
import type { PatchGrid } from './patch-grid';

/** What the matched patches make of each of a level's cells. The mean is `sums / weights`. */
export interface Votes {
  sums: Float32Array;
  weights: Float32Array;
  /** The weights that the same patches would have if each cost 1. */
  shares: Float32Array;
}

/** A patch counts most at its middle, the more so with a higher `focus`, which keeps the mean from blurring. */
export function vote(patches: PatchGrid, focus: number): Votes {
  const count = patches.level.cells.length;
  const votes = {
    sums: new Float32Array(count * CHANNELS),
    weights: new Float32Array(count),
    shares: new Float32Array(count),
  };
  const bell = new Float32Array(PATCH).map((_, at) => Math.sin((Math.PI * (at + 0.5)) / PATCH) ** focus);
  for (let index = 0; index < patches.targets.length; index++) addPatch(patches, index, bell, votes);
  return votes;
}

function addPatch(patches: PatchGrid, index: number, bell: Float32Array, { sums, weights, shares }: Votes): void {
  const { level, targets, sources, costs, shifts } = patches;
  const { width, pixels, slots } = level;
  const fit = 1 / costs[index];
  for (let y = 0; y < PATCH; y++) {
    for (let x = 0; x < PATCH; x++) {
      const cell = slots[targets[index] + y * width + x] - 1;
      if (cell < 0) continue;
      const weight = fit * bell[x] * bell[y];
      const from = (sources[index] + y * width + x) * CHANNELS;
      const to = cell * CHANNELS;
      sums[to] += weight * (pixels[from] + shifts[3 * index]);
      sums[to + 1] += weight * (pixels[from + 1] + shifts[3 * index + 1]);
      sums[to + 2] += weight * (pixels[from + 2] + shifts[3 * index + 2]);
      sums[to + ALPHA] += weight * pixels[from + ALPHA];
      sums[to + ROUGHNESS] += weight * pixels[from + ROUGHNESS];
      weights[cell] += weight;
      shares[cell] += bell[x] * bell[y];
    }
  }
}
