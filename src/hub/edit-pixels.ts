// The pixels of one edit, on their way from the page to an engine and back.
import pMap from 'p-map';
import { paste, type Patch, type Picture } from '../engines/picture';
import { encodeStrip, pngParts, stripRects, type Strip } from '../projects/png-strips';
import { rejected } from '../protocol/errors';
import { isEmpty, wholeOf, type Rect } from '../protocol/geometry';
import { checkSize } from '../protocol/limits';
import { maskBounds } from '../protocol/mask';
import { PIXELS_PER_TASK } from '../protocol/page-link';
import type { TabResult } from '../protocol/tab';
import { readInBands } from './read-pixels';
import type { Session } from './session';

export type WorkSpace = TabResult<'beginEdit'>;

const AT_ONCE = 4;

export function pagePicture(session: Session, editId: string, { width, height, mask }: WorkSpace): Picture {
  const masked = maskBounds(mask);
  if (isEmpty(masked) || masked.x + masked.width > width || masked.y + masked.height > height) {
    throw rejected('bad_reply', 'The page sent a mask that does not fit its picture.');
  }
  checkSize({ width, height });
  const read = (rect: Rect): Promise<Uint8Array> =>
    readInBands(rect, (top, rows) =>
      session.call('readPixels', { editId, rect: { ...rect, y: rect.y + top, height: rows } }),
    );
  return { width, height, read };
}

/** The strips of the PNG that the page asked for, and the part of the work space that it covers. */
export async function encodeResult(
  patches: Patch[],
  space: WorkSpace,
  picture: Picture,
): Promise<{ rect: Rect; strips: Strip[] }> {
  const isSource = space.output === 'source';
  const rect = isSource ? wholeOf(space) : maskBounds(space.mask);
  const encode = async (strip: Rect): Promise<Strip> => {
    const area = { ...strip, x: rect.x, y: rect.y + strip.y };
    const rgba = isSource ? await picture.read(area) : new Uint8Array(area.width * area.height * 4);
    paste(patches, space.mask, rgba, area);
    return encodeStrip(area, rgba);
  };
  return { rect, strips: await pMap(stripRects(rect), encode, { concurrency: AT_ONCE }) };
}

/** The result in the form that the page asked for. */
export async function resultFor(
  patches: Patch[],
  space: WorkSpace,
  picture: Picture,
): Promise<{ rect: Rect; blob: Uint8Array }> {
  if (space.output !== 'pixels') {
    const { rect, strips } = await encodeResult(patches, space, picture);
    return { rect, blob: Buffer.concat(pngParts(rect, strips)) };
  }
  const rect = maskBounds(space.mask);
  if (rect.width * rect.height > PIXELS_PER_TASK) throw rejected('bad_reply', 'The page asked for too many pixels.');
  const blob = new Uint8Array(rect.width * rect.height * 4);
  paste(patches, space.mask, blob, rect);
  return { rect, blob };
}
