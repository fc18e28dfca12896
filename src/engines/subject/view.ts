import { intersect, wholeOf, wholePixels, type Point, type Rect, type Size } from '../../protocol/geometry';
import type { Raster } from '../picture';
import { editWorkers } from '../run-task';
import { SURE, type Outline } from './refine';
import type { SUBJECT_STEPS } from './steps';

export interface SubjectPicture {
  size: Size;
  /** The straight RGBA of `rect`, which is on whole pixels inside the picture, scaled to `output`. */
  render(rect: Rect, output: Size): Promise<Uint8Array>;
}
export type SubjectPrompt = { point: Point } | { box: Rect };

/** A rendering of `rect`. */
export interface View extends Raster {
  rect: Rect;
}

/** The whole pixels of the picture that `rect` touches. */
export function within(size: Size, rect: Rect): Rect {
  return intersect(wholeOf(size), wholePixels(rect));
}

/** Never larger than native size. */
export async function viewOf(picture: SubjectPicture, rect: Rect, scale: number): Promise<View> {
  const [width, height] = [rect.width, rect.height].map((side) => Math.max(1, Math.round(side * Math.min(1, scale))));
  const data = await picture.render(rect, { width, height });
  return { rect, width, height, data };
}

/** The part of the picture that is not surely outside the outline, if there is any inside it. */
export function outlineBounds({ rect, width, height, values }: Outline): Rect | undefined {
  let [left, top, right, bottom, found] = [width, height, 0, 0, false];
  for (let at = 0; at < values.length; at++) {
    if (values[at] <= -SURE) continue;
    found ||= values[at] > 0;
    left = Math.min(left, at % width);
    right = Math.max(right, (at % width) + 1);
    top = Math.min(top, Math.floor(at / width));
    bottom = Math.floor(at / width) + 1;
  }
  const [across, down] = [rect.width / width, rect.height / height];
  const size = { width: (right - left) * across, height: (bottom - top) * down };
  return found ? { x: rect.x + left * across, y: rect.y + top * down, ...size } : undefined;
}

type Steps = typeof SUBJECT_STEPS;

export function runStep<Name extends keyof Steps>(
  name: Name,
  signal: AbortSignal | undefined,
  ...args: Parameters<Steps[Name]>
): Promise<ReturnType<Steps[Name]>> {
  return editWorkers.call(name, args, { signal });
}
