import { combineRows, maskArea, maskOfRows, type Mask } from '../../protocol/mask';

/** About the width of a long thin hole, and the radius of a round one. */
export function thicknessOf(hole: Mask): number {
  const { rows } = hole;
  const topEdges = rows.map((row, index) => combineRows(row, rows[index - 1] ?? [], 'subtract'));
  const halfOutline = maskArea({ top: 0, rows: topEdges }) + rows.reduce((runs, row) => runs + row.length / 2, 0);
  return maskArea(hole) / Math.max(1, halfOutline);
}

/** The mask at half size: each pixel that covers any of it. */
export function halveMask({ top, rows }: Mask): Mask {
  const halfTop = top >> 1;
  const halved = Array.from({ length: ((top + rows.length + 1) >> 1) - halfTop }, (_, index) => {
    const upper = 2 * (halfTop + index) - top;
    const both = combineRows(rows[upper] ?? [], rows[upper + 1] ?? [], 'add');
    const row: number[] = [];
    for (let i = 0; i < both.length; i += 2) {
      if (row.length > 0 && both[i] >> 1 <= row[row.length - 1]) row.pop();
      else row.push(both[i] >> 1);
      row.push((both[i + 1] + 1) >> 1);
    }
    return row;
  });
  return maskOfRows(halfTop, halved);
}

export function enlargeMask({ top, rows }: Mask, factor: number): Mask {
  const wide = rows.map((row) => row.map((x) => x * factor));
  return {
    top: top * factor,
    rows: Array.from({ length: rows.length * factor }, (_, y) => wide[Math.floor(y / factor)]),
  };
}

/** The top left corners of the squares of `side` pixels that lie wholly in the mask. */
export function squaresWithin(mask: Mask, side: number): Mask {
  let rows = mask.rows.map((row) => {
    const narrow: number[] = [];
    for (let i = 0; i < row.length; i += 2) if (row[i + 1] - row[i] >= side) narrow.push(row[i], row[i + 1] - side + 1);
    return narrow;
  });
  for (let tall = 1; tall < side; tall *= 2) {
    const step = Math.min(tall, side - tall);
    rows = rows.map((row, index, all) => combineRows(row, all[index + step] ?? [], 'intersect'));
  }
  return maskOfRows(mask.top, rows);
}
