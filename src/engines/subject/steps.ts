import { wholeOf, type Rect } from '../../protocol/geometry';
import { maskOfBitmap, type Mask } from '../../protocol/mask';
import type { Raster } from '../picture';
import { cutAround, cutBox } from './graph-cut';
import { outlineOf, refine, type Outline } from './refine';

/** The pixel work of selecting, which runs in a worker thread. */
export const SUBJECT_STEPS = {
  cutBox,
  cutAround,
  refineOutline: (image: Raster, rect: Rect, outline: Outline, trust: number): Outline =>
    outlineOf(refine(image, rect, outline, trust), image, rect),
  /** The mask is in the image's own pixels. */
  refineToMask: (image: Raster, rect: Rect, outline: Outline, trust: number): Mask =>
    maskOfBitmap(refine(image, rect, outline, trust), wholeOf(image)),
};
