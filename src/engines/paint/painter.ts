import type { Size } from '../../protocol/geometry';
import type { EditHooks } from '../hooks';
import type { Raster } from '../picture';

/** A model or a service that repaints a hole. Cropping, scaling, colour matching and blending are not its job. */
export interface Painter {
  /** The side of the square that it works best on. A longer thin area is painted in pieces of this size. */
  nativeSide: number;
  /** The size that it takes which suits a crop of this size. The crop is then widened to the same shape. */
  fit(crop: Size): Size;
  /** `image` is opaque and has the size that `fit` chose. `hole` is 255 where to paint. The result may be any size. */
  paint(image: Raster, hole: Uint8Array, hooks: EditHooks): Promise<Raster>;
}

/** Of `sizes`, the one nearest in shape. */
export function nearestShape<Shape extends Size>(crop: Size, sizes: Shape[]): Shape {
  const distance = (size: Size): number => Math.abs(Math.log((size.width * crop.height) / (size.height * crop.width)));
  return sizes.reduce((best, size) => (distance(size) < distance(best) ? size : best));
}

export interface SizeRule {
  leastPixels: number;
  mostPixels: number;
  /** The longer side over the shorter. */
  mostRatio: number;
  /** Each side is a multiple of this. */
  step: number;
}

/** The size that keeps to the rule and is nearest to the crop's own. */
export function nearestSize({ width, height }: Size, { leastPixels, mostPixels, mostRatio, step }: SizeRule): Size {
  const ratio = Math.min(mostRatio, Math.max(width / height, height / width));
  const pixels = Math.min(mostPixels, Math.max(leastPixels, Math.max(width, height) ** 2 / ratio));
  const roundUp = (side: number): number => Math.ceil(side / step - 1e-9) * step;
  const long = roundUp(Math.sqrt(pixels * ratio));
  const short = roundUp(long / ratio);
  return width >= height ? { width: long, height: short } : { width: short, height: long };
}
