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
  const cuts = [];
  let reach = Math.max(width, height) * 0.3;
  for (let zoom = 0; zoom === 0 || (zoom < 7 && reach > 4); zoom++, reach /= 1.7) {
    const rect = within(picture.size, pad({ ...point, width: 0, height: 0 }, Math.max(1, 2.5 * reach)));
    const view = await viewOf(picture, rect, POINT_VIEW_SIDE / Math.sqrt(rect.width * rect.height));
    const { labels, score } = await runStep(
      'cutAround',
      signal,
      view,
      mapPoint(toView(view), point),
      (reach * view.width) / rect.width,
    );
    // A thing's details have outlines as clean as its own, so the larger view has the benefit of the doubt.
    cuts.push({ outline: outlineOf(labels, view, rect), score: score * 0.92 ** zoom });
  }
  return cuts.reduce((best, cut) => (cut.score > best.score ? cut : best)).outline;
}

function toView({ rect, width, height }: View): Matrix {
  return compose(scaling(width, height), invert(unitTo(rect)));
}
