import type { Raster } from '../picture';
import { sharpOf } from '../resize';

const QUICK = { compressionLevel: 2, adaptiveFiltering: true };

export function imagePng(image: Raster): Promise<Buffer> {
  return sharpOf(image).removeAlpha().png(QUICK).toBuffer();
}

/** White is the hole. It has no alpha channel, which some servers would read instead. */
export function whiteHolePng(image: Raster, hole: Uint8Array): Promise<Buffer> {
  return sharpOf({ ...image, data: hole }, 1)
    .png(QUICK)
    .toBuffer();
}

/** Transparent is the hole. `colours` is the RGBA that lies under the alpha: black, unless given. */
export function clearHolePng(image: Raster, hole: Uint8Array, colours?: Uint8Array): Promise<Buffer> {
  const data = colours ? new Uint8Array(colours) : new Uint8Array(hole.length * 4);
  for (let i = 0; i < hole.length; i++) data[i * 4 + 3] = 255 - hole[i];
  return sharpOf({ ...image, data })
    .png(QUICK)
    .toBuffer();
}

export function pngFile(bytes: Buffer, name: string): File {
  return new File([bytes as Buffer<ArrayBuffer>], name, { type: 'image/png' });
}

export function formOf(fields: Record<string, string | File>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return form;
}
