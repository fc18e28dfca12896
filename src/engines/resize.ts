import type { ResizeOptions, Sharp } from 'sharp';
import type { Size } from '../protocol/geometry';
import type { Raster } from './picture';
import { sharp } from './sharp';

export function sharpOf({ data, width, height }: Raster, channels: 1 | 2 | 3 | 4 = 4): Sharp {
  return sharp(data, { raw: { width, height, channels }, limitInputPixels: false });
}

export async function resize(raster: Raster, { width, height }: Size, options?: ResizeOptions): Promise<Raster> {
  if (width === raster.width && height === raster.height) return raster;
  const data = await sharpOf(raster)
    .resize(width, height, { fit: 'fill', ...options })
    .raw()
    .toBuffer();
  return { width, height, data };
}
