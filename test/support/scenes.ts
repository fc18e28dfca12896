import type { Raster } from '../../src/engines/picture';

export type Shade = (x: number, y: number) => number[];

/** Colours with three channels are opaque. */
export function scene(width: number, height: number, shade: Shade): Raster {
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let at = 0; at < width * height; at++) data.set(shade(at % width, Math.floor(at / width)), 4 * at);
  return { width, height, data: new Uint8Array(data.buffer) };
}

/** Noise from -1 to 1 that is the same on every run. */
export function noiseAt(x: number, y: number): number {
  const wave = Math.sin(x * 12.9898 + y * 78.233) * 43758.5453;
  return 2 * (wave - Math.floor(wave)) - 1;
}

export function grainy(shade: Shade, amount: number): Shade {
  return (x, y) => shade(x, y).map((value, c) => (c < 3 ? value + amount * noiseAt(x, y) : value));
}

/** The mean of `measure` over the pixels whose byte in `where` is not 0. It is given each one's offset in RGBA. */
export function meanOver(where: Uint8Array, measure: (offset: number) => number): number {
  let [sum, count] = [0, 0];
  where.forEach((inside, at) => {
    if (inside) [sum, count] = [sum + measure(4 * at), count + 1];
  });
  return sum / count;
}

/** The mean of each pixel's largest difference in any channel. */
export function meanError(a: Uint8Array, b: Uint8Array, where: Uint8Array): number {
  return meanOver(where, (at) => Math.max(...[0, 1, 2, 3].map((c) => Math.abs(a[at + c] - b[at + c]))));
}

/** The mean step in green from one pixel to the next. */
export function meanStep(data: Uint8Array, where: Uint8Array): number {
  return meanOver(where, (at) => Math.abs(data[at + 1] - data[at + 5]));
}
