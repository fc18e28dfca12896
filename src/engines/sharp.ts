import { createRequire } from 'node:module';
import type { default as Library, Sharp, SharpOptions } from 'sharp';
import type { Raster } from './picture';

/** Loads libvips on first use, so that a hub that never needs it stays small. Its CommonJS build loads fastest. */
export function sharp(source: string | Uint8Array, options: SharpOptions): Sharp {
  const library = createRequire(import.meta.url)('sharp') as typeof Library;
  // No picture is opened twice, so its cache would only hold memory.
  library.cache(false);
  return library(source, options);
}

/** A file or its bytes as a viewer shows them: upright, in 8-bit sRGB. */
export async function decodePicture(source: string | Uint8Array, limitInputPixels: number): Promise<Raster> {
  const file = sharp(source, { autoOrient: true, failOn: 'error', limitInputPixels });
  const { delay = [] } = await file.metadata();
  if (delay.length > 1) throw new Error('It is an animation, and all but its first frame would be lost.');
  const { data, info } = await file.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}
