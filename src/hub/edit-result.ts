// An engine's patches, in the form that the page asked for.
import pMap from 'p-map';
import { paste, type Patch, type Picture } from '../engines/picture';
import { encodeStrip, inflateStrip, pngParts, stripRects, type Channels, type Strip } from '../projects/png-strips';
import { rejected } from '../protocol/errors';
import { intersect, isEmpty, wholeOf, type Rect } from '../protocol/geometry';
import { maskBounds, type Mask } from '../protocol/mask';
import { PIXELS_PER_TASK } from '../protocol/page-link';
import type { WorkSpace } from './edit-pixels';

export interface EditResult {
  rect: Rect;
  blob: Uint8Array;
  /** Of a whole source, for the next edit of it to reuse. */
  strips?: Strip[];
}

const AT_ONCE = 4;

function pixelsOf(patches: Patch[], mask: Mask, rect: Rect): Uint8Array {
  const rgba = new Uint8Array(rect.width * rect.height * 4);
  paste(patches, mask, rgba, rect);
  return rgba;
}

/** The mask's bounds, transparent outside the mask. */
export async function encodePatch(patches: Patch[], mask: Mask): Promise<{ rect: Rect; strips: Strip[] }> {
  const rect = maskBounds(mask);
  const encode = (strip: Rect): Promise<Strip> =>
    encodeStrip(strip, pixelsOf(patches, mask, { ...strip, x: rect.x, y: rect.y + strip.y }));
  return { rect, strips: await pMap(stripRects(rect), encode, { concurrency: AT_ONCE }) };
}

/** All of the picture with the patches on it. Of the strips that it is `known` to have, only the touched are made anew. */
async function encodeSource(
  patches: Patch[],
  mask: Mask,
  picture: Picture,
  known?: Strip[],
  channels: Channels = known?.[0].channels ?? 3,
): Promise<Strip[]> {
  const bounds = maskBounds(mask);
  let lostAlpha = false;
  async function encode(rect: Rect, index: number): Promise<Strip | undefined> {
    if (lostAlpha) return undefined;
    if (known && isEmpty(intersect(rect, bounds))) return known[index];
    const area = known ? { ...rect, x: bounds.x, width: bounds.width } : rect;
    const [rgba, rows] = await Promise.all([picture.read(area), known && inflateStrip(known[index], rect)]);
    paste(patches, mask, rgba, area);
    const strip = await encodeStrip(rect, rgba, channels, rows && { x: area.x, rows });
    lostAlpha ||= channels === 3 && !strip.isOpaque;
    return strip;
  }
  const strips = await pMap(stripRects(picture), encode, { concurrency: 2 * AT_ONCE });
  return lostAlpha ? encodeSource(patches, mask, picture, undefined, 4) : (strips as Strip[]);
}

export async function resultFor(
  patches: Patch[],
  space: WorkSpace,
  picture: Picture,
  known?: Strip[],
): Promise<EditResult> {
  const { mask, output } = space;
  if (output === 'source') {
    const strips = await encodeSource(patches, mask, picture, known);
    return { rect: wholeOf(space), blob: Buffer.concat(pngParts(space, strips)), strips };
  }
  if (output === 'patch') {
    const { rect, strips } = await encodePatch(patches, mask);
    return { rect, blob: Buffer.concat(pngParts(rect, strips)) };
  }
  const rect = maskBounds(mask);
  if (rect.width * rect.height > PIXELS_PER_TASK) throw rejected('bad_reply', 'The page asked for too many pixels.');
  return { rect, blob: pixelsOf(patches, mask, rect) };
}
