import {
  mapRect,
  compose,
  invert,
  scaling,
  unitTo,
  mapPoint,
  pad,
  type Matrix,
  type Point,
  type Rect,
} from '../../protocol/geometry';
import { outlineOf, type Outline } from './refine';
import { runStep, viewOf, within, type SubjectPicture, type View } from './view';

/** The rough cuts run on renderings in which the box, or the view around a point, is about this many pixels a side. */
const BOX_SIDE = 128;
const POINT_VIEW_SIDE = 90;

export async function outlineInBox(picture: SubjectPicture, box: Rect, signal?: AbortSignal): Promise<Outline> {
  const side = Math.sqrt(box.width * box.height);
  const rect = within(picture.size, pad(box, Math.max(4, 0.2 * side)));
  const view = await viewOf(picture, rect, BOX_SIDE / side);
  // A box around the whole picture leaves no background to learn from but its rim.
  const everything = box.width * box.height > 0.97 * picture.size.width * picture.size.height;
  const inner = within(view, pad(mapRect(toView(view), box), everything ? -2 : 0));
  return outlineOf(await runStep('cutBox', signal, view, inner), view, rect);
}

/** A point says nothing of size, so views of several sizes are cut, and the cleanest outline wins. */
export async function outlineAtPoint(picture: SubjectPicture, point: Point, signal?: AbortSignal): Promise<Outline> {
  const { width, height } = picture.size;
  const reaches = Array.from({ length: 7 }, (_, zoom) => (Math.max(width, height) * 0.3) / 1.7 ** zoom);
  async function cutAt(reach: number, zoom: number): Promise<{ outline: Outline; score: number }> {
    const rect = within(picture.size, pad({ ...point, width: 0, height: 0 }, Math.max(1, 2.5 * reach)));
    const view = await viewOf(picture, rect, POINT_VIEW_SIDE / Math.sqrt(rect.width * rect.height));
    const inView = mapPoint(toView(view), point);
    const { labels, score } = await runStep('cutAround', signal, view, inView, (reach * view.width) / rect.width);
    // A thing's details have outlines as clean as its own, so the larger view has the benefit of the doubt.
    return { outline: outlineOf(labels, view, rect), score: score * 0.92 ** zoom };
  }
  const cuts = await Promise.all(reaches.filter((reach, zoom) => zoom === 0 || reach > 4).map(cutAt));
  return cuts.reduce((best, cut) => (cut.score > best.score ? cut : best)).outline;
}

function toView({ rect, width, height }: View): Matrix {
  return compose(scaling(width, height), invert(unitTo(rect)));
}
