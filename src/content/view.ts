import { rejected } from '../protocol/errors';
import { compose, intersect, invert, isEmpty, mapRect, pad, scaling, unitTo, wholeOf } from '../protocol/geometry';
import { LIMITS } from '../protocol/limits';
import { maskBounds } from '../protocol/mask';
import type { PageState } from '../protocol/page';
import { mappingOf, type TabArguments, type TabResult } from '../protocol/tab';
import type { PageLink } from './page-link';
import type { Selection } from './selection';
import { viewJpeg } from './view-image';

/** A smaller region is enlarged to this, since models see very small images badly. */
const SMALLEST_SIDE = 256;
/** About what vision models take in without shrinking it again. `region` gives more detail. */
const MOST_PIXELS = 1024 * 768;

export async function view(
  { region, space, grid = false }: TabArguments<'view'>,
  state: PageState,
  page: PageLink,
  { mask, owner }: Selection,
): Promise<TabResult<'view'>> {
  const whole = mappingOf(space, state);
  const toArtboard = region ? compose(whole.toArtboard, unitTo(region)) : whole.toArtboard;
  const native = [Math.hypot(toArtboard[0], toArtboard[1]), Math.hypot(toArtboard[2], toArtboard[3])];
  const longest = Math.max(...native);
  const shrink = Math.min(LIMITS.viewSide / longest, Math.sqrt(MOST_PIXELS / (native[0] * native[1])));
  const scale = Math.min(shrink, Math.max(SMALLEST_SIDE / longest, 1));
  const [width, height] = native.map((side) => Math.max(1, Math.round(side * scale)));
  const toOutput = compose(scaling(width, height), invert(toArtboard));
  const [{ blob }, all] = await Promise.all([
    page.call('render', { width, height, toOutput }),
    page.call('objects', {}),
  ]);
  if (blob.buffer.byteLength !== width * height * 4)
    throw rejected('bad_reply', 'The page sent pixels of the wrong size.');
  const image = new ImageData(new Uint8ClampedArray(blob.buffer), width);
  const frame = wholeOf({ width, height });
  const shown = all.filter(({ bounds }) => !isEmpty(intersect(pad(mapRect(toOutput, bounds), 0.5), frame)));
  const objects = shown.slice(-LIMITS.objectsPerView);
  return {
    width,
    height,
    artboard: { width: state.width, height: state.height },
    mapping: { toArtboard, geometryId: state.geometryId },
    toOutput,
    objects,
    omittedObjects: shown.length - objects.length,
    owner,
    maskBounds: maskBounds(mask),
    jpeg: viewJpeg(image, mask, toOutput, grid),
  };
}
