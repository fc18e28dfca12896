import { rejected } from '../protocol/errors';
import { wholeOf } from '../protocol/geometry';
import { clipMask, growMask, isEmptyMask, maskBounds, type Mask } from '../protocol/mask';
import type { PageState } from '../protocol/page';
import { ellipseMask, polygonMask, rectMask, strokeMask } from '../protocol/shapes';
import { mappingOf, type SelectArguments, type TabResult } from '../protocol/tab';
import type { PageLink } from './page-link';
import type { Selection } from './selection';

async function shapeOf(args: SelectArguments, state: PageState, page: PageLink, previous: Mask): Promise<Mask> {
  const { toArtboard } = mappingOf(args.space, state);
  if (args.region) return (args.shape === 'ellipse' ? ellipseMask : rectMask)(args.region, toArtboard, state);
  if (args.polygon) return polygonMask(args.polygon, toArtboard, state);
  if (args.stroke) return strokeMask(args.stroke.points, args.stroke.width, toArtboard, state);
  if (args.objectId !== undefined) {
    return clipMask(await page.call('objectMask', { objectId: args.objectId }), wholeOf(state));
  }
  if (args.mask) return args.mask;
  if (isEmptyMask(previous)) throw rejected('missing_region', 'There is no previous selection. Give a region.');
  return previous;
}

export async function select(
  args: SelectArguments,
  state: PageState,
  page: PageLink,
  selection: Selection,
): Promise<TabResult<'select'>> {
  const shape = await shapeOf(args, state, page, selection.previous);
  if (isEmptyMask(shape)) {
    throw rejected(
      'invalid_region',
      'That shape covers no pixel of the picture: it is too thin, or lies beside it. Call view to see where the picture is.',
    );
  }
  const { mode = 'replace', grow = 0 } = args;
  const replaced = mode === 'replace' ? selection.owner : 'none';
  selection.select(growMask(shape, grow, state), mode);
  return { bounds: maskBounds(selection.mask), artboard: { width: state.width, height: state.height }, replaced };
}
