import { createRequire } from 'node:module';
import type Sharp from 'sharp';
import type { Raster } from './picture';

/** The CommonJS build, which loads in about half the time of the ES modules. */
export const sharp = createRequire(import.meta.url)('sharp') as typeof Sharp;

/** A file or its bytes as a viewer shows them: upright, in 8-bit sRGB. */
export async function decodePicture(source: string | Uint8Array, limitInputPixels: number): Promise<Raster> {
  const { data, info } = await sharp(source, { autoOrient: true, failOn: 'error', limitInputPixels })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}
