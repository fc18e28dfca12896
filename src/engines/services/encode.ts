import type { Raster } from '../picture';

export function imagePng(image: Raster): Promise<Buffer> {
  return png(image, 4, false);
}

/** White is the hole. It has no alpha channel, which some servers would read instead. */
export function whiteHolePng(image: Raster, hole: Uint8Array): Promise<Buffer> {
  return png({ ...image, data: hole }, 1, false);
}

/** Transparent is the hole. `colours` is the RGBA that lies under the alpha: black, unless given. */
export function clearHolePng(image: Raster, hole: Uint8Array, colours?: Uint8Array): Promise<Buffer> {
  const data = colours ? new Uint8Array(colours) : new Uint8Array(hole.length * 4);
  for (let i = 0; i < hole.length; i++) data[i * 4 + 3] = 255 - hole[i];
  return png({ ...image, data }, 4, true);
}

async function png(raster: Raster, channels: 1 | 4, keepAlpha: boolean): Promise<Buffer> {
  // Listing the engines loads the adapters, and must not cost the hub the memory of libvips.
  const { sharpOf } = await import('../resize');
  const image = sharpOf(raster, channels).png({ compressionLevel: 2, adaptiveFiltering: true });
  return (keepAlpha ? image : image.removeAlpha()).toBuffer();
}

export function pngFile(bytes: Buffer, name: string): File {
  return new File([bytes as Buffer<ArrayBuffer>], name, { type: 'image/png' });
}

export function formOf(fields: Record<string, string | File>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return form;
}
