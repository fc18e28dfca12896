import { selectSubject } from '../engines/subject';
import { rejected } from '../protocol/errors';
import {
  compose,
  intersect,
  invert,
  isEmpty,
  mapPoint,
  mapRect,
  scaling,
  translation,
  unitTo,
  wholeOf,
} from '../protocol/geometry';
import type { Point, Rect, Size } from '../protocol/geometry';
import type { Mask } from '../protocol/mask';
import { mappingOf, type Mapping, type Space } from '../protocol/tab';
import type { Hub } from './context';
import { readInBands } from './read-pixels';
import type { Session } from './session';

/** The outline of the thing at a point or in a box. Those are 0..1 of `space`, or artboard pixels with none. */
export async function findSubject(
  { home }: Hub,
  session: Session,
  { point, box }: { point?: Point; box?: Rect },
  space: Space | undefined,
  signal: AbortSignal,
): Promise<{ mask: Mask; method: string; mapping: Mapping }> {
  const state = await session.call('state', {});
  const size = { width: state.width, height: state.height };
  const mapping = mappingOf(space ?? { geometryId: state.geometryId, toArtboard: scaling(1) }, state);
  const { toArtboard } = mapping;
  const at = point && mapPoint(toArtboard, point);
  const area = intersect(at ? { ...at, width: 1, height: 1 } : mapRect(toArtboard, box!), wholeOf(size));
  if (isEmpty(area)) throw rejected('invalid_region', 'That lies beside the picture. Call view to see where it is.');

  function render(rect: Rect, { width, height }: Size): Promise<Uint8Array> {
    const toOutput = compose(scaling(width, height), invert(unitTo(rect)));
    return readInBands({ width, height }, (top, rows) =>
      session.call('render', { width, height: rows, toOutput: compose(translation(0, -top), toOutput) }),
    );
  }
  return { ...(await selectSubject({ size, render }, at ? { point: at } : { box: area }, { home, signal })), mapping };
}
