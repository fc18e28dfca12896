import { createRequire } from 'node:module';
import type Sharp from 'sharp';
import type { Raster } from './picture';

/** The CommonJS build, which loads in about half the time of the ES modules. The hub imports this file lazily. */
export const sharp = createRequire(import.meta.url)('sharp') as typeof Sharp;
// No picture is opened twice, so the cache would only hold memory.
sharp.cache(false);

/** A file or its bytes as a viewer shows them: upright, in 8-bit sRGB. */
export async function decodePicture(source: string | Uint8Array, limitInputPixels: number): Promise<Raster> {
  const file = sharp(source, { autoOrient: true, failOn: 'error', limitInputPixels });
  const { delay = [] } = await file.metadata();
  if (delay.length > 1) throw new Error('It is an animation, and all but its first frame would be lost.');
  const { data, info } = await file.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}
