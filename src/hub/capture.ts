import pMap from 'p-map';
import type { Pictures } from '../projects/pictures';
import { encodeStrip, stripRects, type Channels, type Strip } from '../projects/png-strips';
import { rejected } from '../protocol/errors';
import { isSameSize } from '../protocol/geometry';
import { isWithinLimits } from '../protocol/limits';
import type { Frame, PageArguments, PageResult } from '../protocol/page';
import { PIXELS_PER_TASK, STRIP_ROWS } from '../protocol/page-link';
import { Base } from './base';

export type ReadFrame = (
  args: PageArguments['readFrame'],
) => Promise<Omit<PageResult<'readFrame'>, 'blob'> & { blob: Uint8Array }>;

/** Lets the page, the wire and the compressor work at once, and bounds the memory they hold. */
const READS_AT_ONCE = 3;

const badFrame = (): Error => rejected('bad_reply', 'The page sent pixels that do not fit its picture.');

/** The frame's strips, or nothing as soon as it shows transparency that three channels cannot hold. */
async function readStrips(
  frame: Frame,
  read: ReadFrame,
  channels: Channels,
  base?: Base,
): Promise<Map<number, Strip> | undefined> {
  const { frameId, width, changes } = frame;
  const rects = stripRects(frame);
  const known = base && changes?.baseId === base.frameId ? changes : undefined;
  const [first, last] = [known?.from ?? 0, Math.min(rects.length, known?.to ?? Infinity)];
  const fresh = new Map<number, Strip>();
  let lostAlpha = false;

  async function take(from: number): Promise<void> {
    if (lostAlpha) return;
    const to = Math.min(last, from + step);
    const place = { from, to, isFirst: from === first, isLast: to === last };
    const { strips, blob } = await read({ frameId, baseId: base?.frameId, ...place });
    let end = 0;
    const encoding = strips.map(async ({ index, x, width: columns }) => {
      if (index < from || index >= to || x + columns > width || (columns < width && !base)) throw badFrame();
      const rgba = blob.subarray(end, (end += columns * rects[index].height * 4));
      if (end > blob.length) throw badFrame();
      const over = base && columns < width ? { x, rows: await base.takeRows(index) } : undefined;
      const strip = await encodeStrip(rects[index], rgba, channels, over);
      lostAlpha ||= channels === 3 && !strip.isOpaque;
      fresh.set(index, strip);
    });
    await Promise.all(encoding);
  }

  const step = Math.ceil(PIXELS_PER_TASK / (width * STRIP_ROWS));
  const starts = Array.from({ length: Math.ceil((last - first) / step) }, (_, batch) => first + batch * step);
  await pMap(starts, take, { concurrency: READS_AT_ONCE });
  if (!lostAlpha && !base && fresh.size < rects.length) throw badFrame();
  return lostAlpha ? undefined : fresh;
}

/** Stores a frame as a PNG. Only what differs from `earlier` is moved and compressed. */
export async function capture(frame: Frame, read: ReadFrame, pictures: Pictures, earlier?: Base): Promise<Base> {
  const { frameId } = frame;
  if (!isWithinLimits(frame)) throw badFrame();
  const fits = earlier && isSameSize(earlier.picture, frame);
  const base = fits && pictures.isIntact(earlier.picture) ? earlier : undefined;
  if (base?.frameId === frameId) return base;

  const channels = base?.picture.strips[0].channels ?? 3;
  const fresh = await readStrips(frame, read, channels, base);
  if (base && fresh?.size === 0) return new Base(pictures, frameId, base.picture);
  const merge = (changed: Map<number, Strip>, kept: Strip[] = []): Strip[] =>
    stripRects(frame).map((_, index) => changed.get(index) ?? kept[index]);
  let strips = fresh && merge(fresh, await base?.strips());

  // Equal pixels must make equal files, so a picture that gains or loses all transparency is read anew.
  if (!strips || (channels === 4 && strips.every(({ isOpaque }) => isOpaque))) {
    const again = await readStrips(frame, read, strips ? 3 : 4);
    if (!again) throw badFrame();
    strips = merge(again);
  }
  return new Base(pictures, frameId, await pictures.write(frame, strips));
}
