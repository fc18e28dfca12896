// The browser would shrink all of a large canvas again for each preview. Of its own, TabBrush knows which parts to redo.
import {
  intersect,
  isEmpty,
  isSameSize,
  mapRect,
  scaling,
  wholeOf,
  wholePixels,
  type Rect,
} from '../../protocol/geometry';
import type { Context, Source } from '../fabric/types';
import { paintsOn } from '../own-canvases';
import { createContext } from './surface';

const copies = new WeakMap<Source, Context>();

/** Draws `part` of the copy. Halving averages each four pixels, so a part comes out just as within the whole. */
function shrinkPart(copy: Context, source: Source, part: Rect, mip: number): void {
  let [from, area] = [source, mapRect(scaling(mip), part)];
  for (let left = mip / 2; left >= 1; left /= 2) {
    const to = left > 1 ? wholeOf(mapRect(scaling(left), part)) : part;
    const context = left > 1 ? createContext(to) : copy;
    context.clearRect(to.x, to.y, to.width, to.height);
    context.drawImage(from, area.x, area.y, area.width, area.height, to.x, to.y, to.width, to.height);
    [from, area] = [context.canvas, to];
  }
}

/** A canvas of TabBrush's own at 1/`mip` size, without any odd pixels at its right and bottom. `mip` is 2, 4, 8… */
export function smallCopy(source: Source, mip: number): Source {
  const whole = { x: 0, y: 0, width: Math.floor(source.width / mip), height: Math.floor(source.height / mip) };
  const known = copies.get(source);
  const context = known && isSameSize(known.canvas, whole) ? known : createContext(whole);
  const painted = paintsOn(source, 'preview')!.splice(0);
  const parts = painted.map((rect) => intersect(wholePixels(mapRect(scaling(1 / mip), rect)), whole));
  const isLess = parts.reduce((sum, { width, height }) => sum + width * height, 0) < whole.width * whole.height;
  for (const part of context === known && isLess ? parts : [whole]) {
    if (!isEmpty(part)) shrinkPart(context, source, part, mip);
  }
  copies.set(source, context);
  return context.canvas;
}
