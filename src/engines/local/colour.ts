import type { Raster } from '../picture';

/** Red, green, blue and alpha, each 0..255. */
export type Rgba = [number, number, number, number];

export interface Adjustment {
  brightness: number;
  contrast: number;
  saturation: number;
}

/** Shades are measured against at least this range, so that recolouring a very dark thing does not magnify its noise. */
const LEAST_RANGE = 64;

export function clamped({ buffer, byteOffset, length }: Uint8Array): Uint8ClampedArray {
  return new Uint8ClampedArray(buffer, byteOffset, length);
}

function luma(pixels: Uint8ClampedArray, at: number): number {
  return 0.2126 * pixels[at] + 0.7152 * pixels[at + 1] + 0.0722 * pixels[at + 2];
}

export function adjust({ data }: Raster, inside: Uint8Array, { brightness, contrast, saturation }: Adjustment): void {
  const slope = contrast > 0 ? 1 / (1 - 0.98 * contrast) : 1 + contrast;
  const curve = Uint8ClampedArray.from({ length: 256 }, (_, value) => {
    const lit = value + brightness * (brightness > 0 ? 255 - value : value);
    return 127.5 + (lit - 127.5) * slope;
  });
  const pixels = clamped(data);
  for (let i = 0, at = 0; i < inside.length; i++, at += 4) {
    if (!inside[i] || pixels[at + 3] === 0) continue;
    const grey = luma(pixels, at);
    for (let c = at; c < at + 3; c++) {
      pixels[c] = grey + (pixels[c] - grey) * (1 + saturation);
      pixels[c] = curve[pixels[c]];
    }
  }
}

/** The area's typical shade becomes `colour`. Darker pixels fall from it towards black, lighter ones rise to white. */
export function recolor({ data }: Raster, inside: Uint8Array, colour: Rgba): void {
  const pixels = clamped(data);
  const typical = medianLuma(pixels, inside);
  const [below, above] = [Math.max(typical, LEAST_RANGE), Math.max(255 - typical, LEAST_RANGE)];
  const opacity = colour[3] / 255;
  for (let i = 0, at = 0; i < inside.length; i++, at += 4) {
    if (!inside[i] || pixels[at + 3] === 0) continue;
    const shade = Math.round(luma(pixels, at)) - typical;
    for (let c = 0; c < 3; c++) {
      const shaded = colour[c] + shade * (shade < 0 ? colour[c] / below : (255 - colour[c]) / above);
      pixels[at + c] += (shaded - pixels[at + c]) * opacity;
    }
  }
}

function medianLuma(pixels: Uint8ClampedArray, inside: Uint8Array): number {
  const weights = new Float64Array(256);
  for (let i = 0; i < inside.length; i++) {
    if (inside[i]) weights[Math.round(luma(pixels, i * 4))] += pixels[i * 4 + 3];
  }
  let rest = weights.reduce((sum, weight) => sum + weight) / 2;
  return weights.findIndex((weight) => (rest -= weight) <= 0);
}

/** Lays a translucent colour over the pixels. */
export function tint({ data }: Raster, inside: Uint8Array, colour: Rgba): void {
  const pixels = clamped(data);
  for (let i = 0, at = 0; i < inside.length; i++, at += 4) {
    if (!inside[i]) continue;
    const showing = pixels[at + 3] * (1 - colour[3] / 255);
    const alpha = colour[3] + showing;
    for (let c = 0; c < 3; c++) pixels[at + c] = (colour[c] * colour[3] + pixels[at + c] * showing) / alpha;
    pixels[at + 3] = alpha;
  }
}
