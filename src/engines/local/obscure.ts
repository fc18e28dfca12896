// Blur and pixelate mix only the selected pixels, so no colour bleeds in from what the user left out.
import type { Size } from '../../protocol/geometry';
import type { Raster } from '../picture';
import { blurCells, meanColours, sumCells } from './cells';
import { clamped } from './colour';

/**
 * The size in pixels of the detail that is to vanish. It follows the tallest word that the area could hold,
 * up to a share of the picture beyond which a large area would turn into one flat colour.
 */
export function obscureScale(area: Size, picture: Size, strength = 0.5): number {
  const longer = ({ width, height }: Size): number => Math.max(width, height);
  const textHeight = Math.min(area.width, area.height, longer(area) / 2, longer(picture) / 6);
  return Math.max(2, strength * Math.max(textHeight, 24));
}

export function blur(image: Raster, inside: Uint8Array, scale: number): void {
  const { width, height } = image;
  const sigma = 0.6 * scale;
  leaveOutOpenSpace(image, inside, 2 * scale);
  // Nothing finer than half of sigma survives, so the blur itself runs on a grid that coarse.
  const side = Math.max(1, Math.floor(sigma / 2.5));
  const cells = sumCells(image, inside, side);
  blurCells(cells, sigma / side);
  const [means, stride] = [meanColours(cells), cells.width * 4];
  const [pixels, row] = [clamped(image.data), new Float32Array(stride + 4)];
  const placeOf = (pixel: number, count: number): number =>
    Math.min(count - 1, Math.max(0, (pixel + 0.5) / side - 0.5));
  const columns = Float32Array.from({ length: width }, (_, x) => placeOf(x, cells.width));
  for (let y = 0; y < height; y++) {
    const place = placeOf(y, cells.height);
    const [upper, lower, down] = [Math.floor(place) * stride, Math.ceil(place) * stride, place % 1];
    for (let i = 0; i < stride; i++) row[i] = means[upper + i] + (means[lower + i] - means[upper + i]) * down;
    for (let x = 0, i = y * width; x < width; x++, i++) {
      if (!inside[i]) continue;
      const cell = columns[x] | 0;
      const right = columns[x] - cell;
      for (let c = 0, at = cell * 4; c < 4; c++, at++) pixels[i * 4 + c] = row[at] + (row[at + 4] - row[at]) * right;
    }
  }
}

export function pixelate(image: Raster, inside: Uint8Array, scale: number): void {
  const { width, height, data } = image;
  const side = Math.ceil(scale);
  leaveOutOpenSpace(image, inside, 2 * scale);
  const cells = sumCells(image, inside, side);
  const means = new Uint8ClampedArray(meanColours(cells));
  for (let y = 0; y < height; y++) {
    const first = Math.floor(y / side) * cells.width;
    for (let x = 0, i = y * width; x < width; x++, i++) {
      if (!inside[i]) continue;
      const at = (first + ((x / side) | 0)) * 4;
      for (let c = 0; c < 4; c++) data[i * 4 + c] = means[at + c];
    }
  }
}

/**
 * Takes the transparent surround out of `inside`, so that it stays transparent. Clear gaps of up to `gap` pixels
 * between visible ones stay in: on a transparent ground it is the alpha that spells the text.
 */
function leaveOutOpenSpace({ data, width, height }: Raster, inside: Uint8Array, gap: number): void {
  let first = 3;
  while (first < data.length && data[first] !== 0) first += 4;
  if (first >= data.length) return;
  const solid = inside.map((_, i) => data[i * 4 + 3]);
  const bridge = (start: number, step: number, length: number): void => {
    for (let i = 0, last = -Infinity; i < length; i++) {
      if (!solid[start + i * step]) continue;
      if (i - last <= gap) for (let j = last + 1; j < i; j++) solid[start + j * step] = 1;
      last = i;
    }
  };
  for (let y = 0; y < height; y++) bridge(y * width, 1, width);
  for (let x = 0; x < width; x++) bridge(x, width, height);
  for (let i = 0; i < inside.length; i++) if (!solid[i]) inside[i] = 0;
}
