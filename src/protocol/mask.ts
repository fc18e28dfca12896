import { wholeOf, type Rect, type Size } from './geometry';

/**
 * A set of pixels, as runs, so that its cost follows its outline and not the picture.
 * `rows[i]` is row `top + i`: rising x values in pairs, each the start and the end (exclusive) of a run.
 * Runs never touch, and the first and last rows are never empty. A mask is never changed in place.
 */
export interface Mask {
  top: number;
  rows: number[][];
}
export type MaskMode = 'add' | 'subtract' | 'intersect';

export const EMPTY_MASK: Mask = { top: 0, rows: [] };

export function isEmptyMask(mask: Mask): boolean {
  return mask.rows.length === 0;
}

/** Makes a mask of rows that may start or end with empty ones. */
export function maskOfRows(top: number, rows: number[][]): Mask {
  const first = rows.findIndex((row) => row.length > 0);
  if (first < 0) return EMPTY_MASK;
  return { top: top + first, rows: rows.slice(first, rows.findLastIndex((row) => row.length > 0) + 1) };
}

export function maskOfRect({ x, y, width, height }: Rect): Mask {
  return maskOfRows(y, new Array<number[]>(height).fill(width > 0 ? [x, x + width] : []));
}

export function maskBounds({ top, rows }: Mask): Rect {
  if (rows.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  let [left, right] = [Infinity, -Infinity];
  for (const row of rows) {
    if (row.length === 0) continue;
    left = Math.min(left, row[0]);
    right = Math.max(right, row[row.length - 1]);
  }
  return { x: left, y: top, width: right - left, height: rows.length };
}

/** Calls `visit` for each run, top to bottom and left to right. */
export function forEachRun({ top, rows }: Mask, visit: (y: number, start: number, end: number) => void): void {
  rows.forEach((row, index) => {
    for (let i = 0; i < row.length; i += 2) visit(top + index, row[i], row[i + 1]);
  });
}

export function maskArea(mask: Mask): number {
  let area = 0;
  forEachRun(mask, (_y, start, end) => (area += end - start));
  return area;
}

export function combineRows(a: number[], b: number[], mode: MaskMode): number[] {
  if (b.length === 0) return mode === 'intersect' ? b : a;
  const row: number[] = [];
  let [i, j] = [0, 0];
  while (i < a.length || j < b.length) {
    const x = Math.min(i < a.length ? a[i] : Infinity, j < b.length ? b[j] : Infinity);
    if (a[i] === x) i++;
    if (b[j] === x) j++;
    const [inA, inB] = [i % 2 === 1, j % 2 === 1];
    const inside = mode === 'add' ? inA || inB : inA && inB === (mode === 'intersect');
    if (inside !== (row.length % 2 === 1)) row.push(x);
  }
  return row;
}

export function combineMasks(a: Mask, b: Mask, mode: MaskMode): Mask {
  const spanned = (mode === 'add' ? [a, b] : [a]).filter((mask) => !isEmptyMask(mask));
  if (spanned.length === 0) return EMPTY_MASK;
  const top = Math.min(...spanned.map((mask) => mask.top));
  const length = Math.max(...spanned.map((mask) => mask.top + mask.rows.length)) - top;
  const rowOf = (mask: Mask, index: number): number[] => mask.rows[top + index - mask.top] ?? [];
  return maskOfRows(
    top,
    Array.from({ length }, (_, index) => combineRows(rowOf(a, index), rowOf(b, index), mode)),
  );
}

export function clipMask(mask: Mask, rect: Rect): Mask {
  return combineMasks(mask, maskOfRect(rect), 'intersect');
}

/** Widens the mask by a disc of `radius` whole pixels, within a picture of `size`. */
export function growMask(mask: Mask, radius: number, size: Size): Mask {
  if (radius === 0) return mask;
  const rows = new Array<number[]>(mask.rows.length + 2 * radius).fill([]);
  for (let dy = 0; dy <= radius; dy++) {
    const reach = Math.floor(Math.sqrt(radius ** 2 - dy ** 2));
    mask.rows.forEach((row, index) => {
      const wide: number[] = [];
      for (let i = 0; i < row.length; i += 2) {
        if (wide.length > 0 && row[i] - reach <= wide[wide.length - 1]) wide.pop();
        else wide.push(row[i] - reach);
        wide.push(row[i + 1] + reach);
      }
      for (const at of [index + radius - dy, index + radius + dy]) rows[at] = combineRows(rows[at], wide, 'add');
    });
  }
  return clipMask(maskOfRows(mask.top - radius, rows), wholeOf(size));
}

/** One byte for each pixel of `rect`: 255 in the mask, else 0. */
export function maskToBitmap(mask: Mask, rect: Rect): Uint8Array {
  const bitmap = new Uint8Array(rect.width * rect.height);
  forEachRun(clipMask(mask, rect), (y, start, end) => {
    const offset = (y - rect.y) * rect.width - rect.x;
    bitmap.fill(255, offset + start, offset + end);
  });
  return bitmap;
}

/** The mask of the bytes that are not 0, where `bitmap` has one for each pixel of `rect`. */
export function maskOfBitmap(bitmap: ArrayLike<number>, rect: Rect): Mask {
  const rows = Array.from({ length: rect.height }, (_, y) => {
    const row: number[] = [];
    for (let x = 0, at = y * rect.width; x < rect.width; x++, at++) {
      if ((bitmap[at] !== 0) !== (row.length % 2 === 1)) row.push(rect.x + x);
    }
    if (row.length % 2 === 1) row.push(rect.x + rect.width);
    return row;
  });
  return maskOfRows(rect.y, rows);
}
