import { join } from 'node:path';
import sharp from 'sharp';
import { ROOT } from '../../scripts/stage/paths';

export const SIZES = { 1: [1152, 864], 12: [4000, 3000], 48: [8000, 6000] } as const;
export type Megapixels = keyof typeof SIZES;

/**
 * A JPEG of the photograph that BENCH_PHOTO names, or of the sample. The sample is small, so it gets a camera's grain,
 * without which it would compress far better than a real picture of this size. Each `variant` has other pixels.
 */
export function photograph(megapixels: Megapixels, variant = 0): Promise<Buffer> {
  const [width, height] = SIZES[megapixels];
  const own = process.env.BENCH_PHOTO;
  const noise = { type: 'gaussian', mean: 128, sigma: 4 } as const;
  const grain = { input: { create: { width: 997, height: 991, channels: 3, background: 'grey', noise } } } as const;
  return sharp(own ?? join(ROOT, 'assets/demo/dandelions.jpg'))
    .resize(width, height)
    .modulate({ hue: variant })
    .composite(own || megapixels === 1 ? [] : [{ ...grain, tile: true, blend: 'overlay' }])
    .jpeg({ quality: 92 })
    .toBuffer();
}

/** A box of 15% of each side, elsewhere on each run. */
export function regionOf(run: number): { x: number; y: number; width: number; height: number } {
  return { x: (0.07 + run * 0.37) % 0.8, y: (0.11 + run * 0.23) % 0.8, width: 0.15, height: 0.15 };
}

export function colourOf(run: number): string {
  return `hsl(${(run * 47) % 360} 80% 50%)`;
}
