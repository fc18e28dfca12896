import type { Size } from '../../protocol/geometry';
import type { Raster } from '../picture';

/** A coarse grid of sums, five to a cell: red, green and blue times alpha, alpha, and the number of pixels. */
export interface Cells extends Size {
  sums: Float64Array;
}
export const PER_CELL = 5;

/** Sums the pixels that are `inside` over square cells of `side` pixels. */
export function sumCells({ data, width, height }: Raster, inside: Uint8Array, side: number): Cells {
  const [across, down] = [Math.ceil(width / side), Math.ceil(height / side)];
  const sums = new Float64Array(across * down * PER_CELL);
  for (let y = 0; y < height; y++) {
    let cell = Math.floor(y / side) * across * PER_CELL;
    for (let x = 0; x < width; x += side, cell += PER_CELL) {
      let [red, green, blue, alpha, count] = [0, 0, 0, 0, 0];
      for (let i = y * width + x, end = y * width + Math.min(width, x + side); i < end; i++) {
        if (!inside[i]) continue;
        const weight = data[i * 4 + 3];
        red += data[i * 4] * weight;
        green += data[i * 4 + 1] * weight;
        blue += data[i * 4 + 2] * weight;
        alpha += weight;
        count++;
      }
      sums[cell] += red;
      sums[cell + 1] += green;
      sums[cell + 2] += blue;
      sums[cell + 3] += alpha;
      sums[cell + 4] += count;
    }
  }
  return { width: across, height: down, sums };
}

/** A Gaussian blur of `sigma` cells. The counts are blurred too, so edges and empty cells bias nothing. */
export function blurCells({ width, height, sums }: Cells, sigma: number): void {
  const reach = Math.ceil(3 * sigma);
  const kernel = Float64Array.from({ length: reach + 1 }, (_, distance) => Math.exp(-0.5 * (distance / sigma) ** 2));
  const line = new Float64Array(Math.max(width, height));
  const blurLine = (start: number, step: number, length: number): void => {
    for (let i = 0; i < length; i++) line[i] = sums[start + i * step];
    for (let i = 0; i < length; i++) {
      let sum = 0;
      for (let j = Math.max(0, i - reach), end = Math.min(length - 1, i + reach); j <= end; j++) {
        sum += line[j] * kernel[Math.abs(i - j)];
      }
      sums[start + i * step] = sum;
    }
  };
  for (let part = 0; part < PER_CELL; part++) {
    for (let y = 0; y < height; y++) blurLine(y * width * PER_CELL + part, PER_CELL, width);
    for (let x = 0; x < width; x++) blurLine(x * PER_CELL + part, width * PER_CELL, height);
  }
}

/** Each cell's mean as straight RGBA. */
export function meanColours({ sums }: Cells): Float32Array {
  const means = new Float32Array((sums.length / PER_CELL) * 4);
  for (let from = 0, to = 0; from < sums.length; from += PER_CELL, to += 4) {
    if (sums[from + 3] === 0) continue;
    for (let c = 0; c < 3; c++) means[to + c] = sums[from + c] / sums[from + 3];
    means[to + 3] = sums[from + 3] / sums[from + 4];
  }
  return means;
}
