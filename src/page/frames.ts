import { binaryOf } from '../protocol/binary';
import { rejected } from '../protocol/errors';
import { intersect, isEmpty, isSameSize, wholeOf, type Rect } from '../protocol/geometry';
import type { Frame, PageArguments, PageResult } from '../protocol/page';
import { STRIP_ROWS } from '../protocol/page-link';

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;
type Columns = Pick<Rect, 'x' | 'width'>;

/** The first and last differing columns of two strips, or nothing when they are equal. */
function changedColumns(a: Int32Array, b: Int32Array, width: number): Columns | undefined {
  let left = width;
  let right = 0;
  for (let row = 0; row < a.length; row += width) {
    let at = row;
    for (const end = row + left; at < end && a[at] === b[at];) at++;
    left = at - row;
    if (left === width) continue;
    at = row + width;
    for (const end = row + right; at > end && a[at - 1] === b[at - 1];) at--;
    right = at - row;
  }
  return left < right ? { x: left, width: right - left } : undefined;
}

/**
 * Hands renders of the artboard to the hub, sending only what changed. It compares real pixels and trusts no event,
 * so the hub's reuse of an earlier strip can never be stale.
 */
export class Frames {
  private held?: { frame: Frame; context: Context; changed?: Rect };
  /** The strips as last read, where they were. `frame` is set only while they all belong to that frame. */
  private read: { frame?: Frame; strips: (Int32Array | undefined)[] } = { strips: [] };

  /**
   * Holds a finished render, whose canvas must stay untouched until the next call. `reach` is all that can differ
   * from the render before it.
   */
  hold(context: Context, reach?: Rect): Frame {
    const { width, height } = context.canvas;
    const frame: Frame = { frameId: Math.random().toString(36).slice(2), width, height };
    const changed = reach && intersect(reach, wholeOf(frame));
    if (changed && this.held) {
      const [from, to] = [Math.floor(changed.y / STRIP_ROWS), Math.ceil((changed.y + changed.height) / STRIP_ROWS)];
      frame.changes = { baseId: this.held.frame.frameId, ...(isEmpty(changed) ? { from: 0, to: 0 } : { from, to }) };
    }
    this.held = { frame, context, changed };
    return frame;
  }

  readFrame({ frameId, baseId, from, to, isFirst, isLast }: PageArguments['readFrame']): PageResult<'readFrame'> {
    if (this.held?.frame.frameId !== frameId) throw rejected('canvas_changed', 'The canvas changed. Try again.');
    const { frame, context, changed } = this.held;
    if (isFirst) {
      const base = this.read.frame;
      const fits = !!base && base.frameId === baseId && isSameSize(base, frame);
      this.read = { strips: fits ? this.read.strips : [] };
    }
    const span = changed && frame.changes?.baseId === baseId ? changed : undefined;
    const strips: PageResult<'readFrame'>['strips'] = [];
    const parts: Int32Array<ArrayBuffer>[] = [];
    for (let index = from; index < to; index++) {
      const y = index * STRIP_ROWS;
      const readColumns = ({ x, width }: Columns): Int32Array<ArrayBuffer> =>
        new Int32Array(context.getImageData(x, y, width, Math.min(STRIP_ROWS, frame.height - y)).data.buffer);
      const before = this.read.strips[index];
      let columns: Columns | undefined = before && span ? span : { x: 0, width: frame.width };
      let pixels = readColumns(columns);
      if (before && span) {
        for (let row = 0; row * span.width < pixels.length; row++) {
          before.set(pixels.subarray(row * span.width, (row + 1) * span.width), row * frame.width + span.x);
        }
      } else {
        this.read.strips[index] = pixels;
        if (before) columns = changedColumns(pixels, before, frame.width);
        if (!columns) continue;
        if (columns.width < frame.width) pixels = readColumns(columns);
      }
      strips.push({ index, x: columns.x, width: columns.width });
      parts.push(pixels);
    }
    if (isLast) this.read.frame = frame;
    return { strips, blob: binaryOf(parts) };
  }

  clear(): void {
    this.held = undefined;
    this.read = { strips: [] };
  }
}
