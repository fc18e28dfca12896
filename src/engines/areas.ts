import { clipMask, maskBounds, maskOfRows, type Mask } from '../protocol/mask';

/**
 * Splits a mask into areas whose bounds do not overlap, by cutting along empty bands that are wider than `gapOf` the
 * part being cut. Each area costs a read or a request, so gaps are widened until there are `most` areas or fewer.
 */
export function separateAreas(mask: Mask, gapOf: (part: Mask) => number, most: number): Mask[] {
  for (let slack = 0; ; slack = 2 * slack + 8) {
    const [areas, open]: Mask[][] = [[], [mask]];
    while (open.length > 0 && areas.length + open.length <= most) {
      const part = open.shift() as Mask;
      const gap = gapOf(part) + slack;
      const bands = cutRows(part, gap);
      const pieces = bands.length > 1 ? bands : cutColumns(part, gap, most);
      if (pieces.length === 1) areas.push(part);
      else open.push(...pieces);
    }
    if (open.length === 0) return areas;
  }
}

function cutRows({ top, rows }: Mask, gap: number): Mask[] {
  const used = rows.map((row) => Number(row.length > 0));
  return spans(used, gap).map(([start, end]) => maskOfRows(top + start, rows.slice(start, end)));
}

function cutColumns(mask: Mask, gap: number, most: number): Mask[] {
  const bounds = maskBounds(mask);
  const used = new Uint8Array(bounds.width);
  for (const row of mask.rows) {
    for (let i = 0; i < row.length; i += 2) used.fill(1, row[i] - bounds.x, row[i + 1] - bounds.x);
  }
  // One piece past `most` is enough to show that the gap is too narrow.
  return spans(used, gap)
    .slice(0, most + 1)
    .map(([start, end]) => clipMask(mask, { ...bounds, x: bounds.x + start, width: end - start }));
}

/** The stretches of used places, joined across `gap` unused ones or fewer. */
function spans(used: ArrayLike<number>, gap: number): [start: number, end: number][] {
  const found: [number, number][] = [];
  for (let at = 0; at < used.length; at++) {
    if (!used[at]) continue;
    const last = found.at(-1);
    if (last && at - last[1] <= gap) last[1] = at + 1;
    else found.push([at, at + 1]);
  }
  return found;
}
