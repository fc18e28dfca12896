import type { Raster } from '../src/engines/picture';

export interface Scores {
  /** Error against the real photograph in the hole, in dB. Higher is better. */
  psnr: number;
  /** Distance between the real and the filled distributions of local contrast. It catches blur. Lower is better. */
  texture: number;
  /** Contrast across the hole's edge, over the real photograph's. 1 is best. */
  seam: number;
  changedOutside: number;
}

export const mean = (values: ArrayLike<number>): number =>
  Float64Array.from(values).reduce((sum, value) => sum + value, 0) / values.length;

export function score(truth: Raster, result: Raster, hole: Uint8Array): Scores {
  const errors: number[] = [];
  let changedOutside = 0;
  for (let at = 0; at < hole.length; at++) {
    for (let i = 4 * at; i < 4 * at + 3; i++) {
      const error = truth.data[i] - result.data[i];
      if (hole[at]) errors.push(error * error);
      else if (error !== 0) changedOutside++;
    }
  }
  const spread = (image: Raster): Float64Array =>
    Float64Array.from(lumaSteps(image, hole, 2), (step) => Math.log2(1 + step)).sort();
  const edge = (image: Raster): number => mean(lumaSteps(image, hole, 1)) + 0.5;
  const filled = spread(result);
  return {
    psnr: 10 * Math.log10(255 ** 2 / Math.max(0.01, mean(errors))),
    texture: mean(spread(truth).map((real, rank) => Math.abs(real - filled[rank]))),
    seam: edge(result) / edge(truth),
    changedOutside,
  };
}

/** The steps in brightness between neighbouring pixels of which `inHole` are in the hole. */
function lumaSteps({ data, width }: Raster, hole: Uint8Array, inHole: 1 | 2): number[] {
  const luma = (at: number): number => 0.299 * data[4 * at] + 0.587 * data[4 * at + 1] + 0.114 * data[4 * at + 2];
  const steps: number[] = [];
  const visit = (a: number, b: number): void => {
    if (Math.sign(hole[a]) + Math.sign(hole[b]) === inHole) steps.push(Math.abs(luma(a) - luma(b)));
  };
  for (let at = 0; at < hole.length - width; at++) {
    if ((at + 1) % width > 0) visit(at, at + 1);
    visit(at, at + width);
  }
  return steps;
}
