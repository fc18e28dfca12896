import { rejected } from '../protocol/errors';
import type { Rect } from '../protocol/geometry';
import type { Frame, PageArguments, PageResult } from '../protocol/page';
import { STRIP_ROWS } from '../protocol/page-link';

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** The first and last differing columns of two strips, or nothing when they are equal. */
export function changedColumns(a: Int32Array, b: Int32Array, width: number): { x: number; width: number } | undefined {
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
  private held?: { frame: Frame; context: Context };
  /** The strips as last read, where they were. `frame` is set only while they all belong to that frame. */
  private read: { frame?: Frame; strips: (Int32Array | undefined)[] } = { strips: [] };

  /**
   * Holds a finished render, whose canvas must stay untouched until the next call. `changed` is all that can differ
   * from the render before it.
   */
  hold(context: Context, changed?: Rect): Frame {
    const { width, height } = context.canvas;
    const frame: Frame = { frameId: Math.random().toString(36).slice(2), width, height };
    if (changed && this.held) {
      const stripAt = (y: number): number => Math.min(Math.max(y, 0), height) / STRIP_ROWS;
      const [from, to] = [Math.floor(stripAt(changed.y)), Math.ceil(stripAt(changed.y + changed.height))];
      frame.changes = { baseId: this.held.frame.frameId, from, to };
    }
    this.held = { frame, context };
    return frame;
  }

  readFrame({ frameId, baseId, from, to, isFirst, isLast }: PageArguments['readFrame']): PageResult<'readFrame'> {
    if (this.held?.frame.frameId !== frameId) throw rejected('canvas_changed', 'The canvas changed. Try again.');
    const { frame, context } = this.held;
    if (isFirst) {
      const base = this.read.frame;
      const fits = !!base && base.frameId === baseId && base.width === frame.width && base.height === frame.height;
      this.read = { strips: fits ? this.read.strips : [] };
    }
    const strips: PageResult<'readFrame'>['strips'] = [];
    const parts: Int32Array<ArrayBuffer>[] = [];
    for (let index = from; index < to; index++) {
      const rows = Math.min(STRIP_ROWS, frame.height - index * STRIP_ROWS);
      const pixels = new Int32Array(context.getImageData(0, index * STRIP_ROWS, frame.width, rows).data.buffer);
      const before = this.read.strips[index];
      const changed = before ? changedColumns(pixels, before, frame.width) : { x: 0, width: frame.width };
      if (!changed) continue;
      this.read.strips[index] = pixels;
      strips.push({ index, ...changed });
      if (changed.width === frame.width) parts.push(pixels);
      else
        for (let at = changed.x; at < pixels.length; at += frame.width)
          parts.push(pixels.subarray(at, at + changed.width));
    }
    if (isLast) this.read.frame = frame;
    return { strips, blob: new Blob(parts) };
  }

  clear(): void {
    this.held = undefined;
    this.read = { strips: [] };
  }
}
