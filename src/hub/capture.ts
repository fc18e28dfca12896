import pMap from 'p-map';
import type { Pictures, StoredPicture } from '../projects/pictures';
import { encodeStrip, stripRects, type Strip } from '../projects/png-strips';
import { rejected } from '../protocol/errors';
import { LIMITS } from '../protocol/limits';
import type { Frame, PageArguments, PageResult } from '../protocol/page';
import { STRIP_ROWS } from '../protocol/page-link';

export interface Base {
  frameId: string;
  picture: StoredPicture;
}

export type ReadFrame = (
  args: PageArguments['readFrame'],
) => Promise<Omit<PageResult<'readFrame'>, 'blob'> & { blob: Uint8Array }>;

/** One read covers about this many pixels, which keeps each task on the page's main thread short. */
const PIXELS_PER_READ = 2 ** 21;
/** Lets the page, the wire and the compressor work at once, and bounds the memory they hold. */
const READS_AT_ONCE = 3;

const badFrame = (): Error => rejected('bad_reply', 'The page sent pixels that do not fit its picture.');

/** Stores a frame as a PNG. Only what differs from `earlier` is moved and compressed. */
export async function capture(frame: Frame, read: ReadFrame, pictures: Pictures, earlier?: Base): Promise<Base> {
  const { frameId, width, height } = frame;
  if (width * height > LIMITS.canvasPixels) throw badFrame();
  const fits = earlier?.picture.width === width && earlier.picture.height === height;
  const base = fits && pictures.isIntact(earlier.picture) ? earlier : undefined;
  if (base?.frameId === frameId) return base;
  const rects = stripRects(frame);
  const known = base && frame.changes?.baseId === base.frameId ? frame.changes : undefined;
  const [first, last] = [known?.from ?? 0, Math.min(rects.length, known?.to ?? Infinity)];
  const fresh = new Map<number, Strip>();
  let reading: Promise<Strip[]> | undefined;
  const oldStrips = (): Promise<Strip[]> =>
    (reading ??= base ? pictures.readStrips(base.picture) : Promise.reject(badFrame()));

  async function take(from: number, to: number): Promise<void> {
    const { strips, blob } = await read({
      frameId,
      baseId: base?.frameId,
      from,
      to,
      isFirst: from === first,
      isLast: to === last,
    });
    let end = 0;
    const encoding = strips.map(async ({ index, x, width: columns }) => {
      if (index < from || index >= to || x + columns > width) throw badFrame();
      const rgba = blob.subarray(end, (end += columns * rects[index].height * 4));
      if (end > blob.length) throw badFrame();
      const over = columns < width ? { x, strip: (await oldStrips())[index] } : undefined;
      fresh.set(index, await encodeStrip(rects[index], rgba, over));
    });
    await Promise.all(encoding);
  }

  const step = Math.ceil(PIXELS_PER_READ / (width * STRIP_ROWS));
  const starts = rects
    .map((_, index) => index)
    .slice(first, last)
    .filter((index) => (index - first) % step === 0);
  await pMap(starts, (from) => take(from, Math.min(last, from + step)), { concurrency: READS_AT_ONCE });
  if (base && fresh.size === 0) return { frameId, picture: base.picture };
  const old = fresh.size < rects.length ? await oldStrips() : [];
  const strips = rects.map((_, index) => fresh.get(index) ?? old[index]);
  return { frameId, picture: await pictures.write(frame, strips) };
}
