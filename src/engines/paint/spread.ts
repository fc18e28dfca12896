import { sampleGrid } from '../sample';

/** A smooth field of three channels. Places are in cells, so the first cell's centre is 0.5, 0.5. */
export type Field = (x: number, y: number, channel: number) => number;

/**
 * Spreads scattered measurements smoothly over a grid. Each cell holds three sums and their weight. A cell of less
 * than `fullWeight` takes the rest from a grid half as fine, and so on up.
 */
export function spread(sums: Float32Array, width: number, height: number, fullWeight: number): Field {
  const [across, down] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  const coarseSums = new Float32Array(across * down * 4);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let c = 0; c < 4; c++) coarseSums[((y >> 1) * across + (x >> 1)) * 4 + c] += sums[at++];
    }
  }
  const coarse: Field =
    width * height > 1 ? spread(coarseSums, across, down, 2 * fullWeight) : (_x, _y, c) => sums[c] / (sums[3] || 1);

  const values = new Float32Array(sums.length);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      const borrowed = Math.max(0, fullWeight - sums[at + 3]);
      for (let c = 0; c < 3; c++) {
        values[at + c] =
          (sums[at + c] + borrowed * coarse((x + 0.5) / 2, (y + 0.5) / 2, c)) / (sums[at + 3] + borrowed);
      }
    }
  }
  return (x, y, channel) => sampleGrid(values, width, height, x, y, 4, channel);
}
