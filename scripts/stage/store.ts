// Fills a store as the hub would, with no browser.
import { crop, type Raster } from '../../src/engines/picture';
import type { StoredPicture } from '../../src/projects/pictures';
import { encodeStrip, stripRects } from '../../src/projects/png-strips';
import type { Store } from '../../src/projects/store';

export async function writePicture({ pictures }: Store, raster: Raster): Promise<StoredPicture> {
  const strips = await Promise.all(stripRects(raster).map((rect) => encodeStrip(rect, crop(raster, rect))));
  return pictures.write(raster, strips);
}
