// The canvases that TabBrush put in place of an image's source. Since it alone paints on them, it knows where they change.
import type { Rect } from '../protocol/geometry';
import type { Context } from './fabric/types';

type Reader = 'trace' | 'preview';

interface Owned {
  context: Context;
  /** Where it was painted since each reader last looked. Absent once the page has asked for a way to paint on it too. */
  paints?: Record<Reader, Rect[]>;
}

const owned = new WeakMap<object, Owned>();

export function own(context: Context): void {
  const { canvas } = context;
  if (owned.has(canvas)) return;
  const entry: Owned = { context, paints: { trace: [], preview: [] } };
  owned.set(canvas, entry);
  function getContext(...args: unknown[]): unknown {
    entry.paints = undefined;
    return Reflect.apply(HTMLCanvasElement.prototype.getContext, canvas, args);
  }
  Object.defineProperty(canvas, 'getContext', { value: getContext, configurable: true, writable: true });
}

export function ownContext(source: object): Context | undefined {
  return owned.get(source)?.context;
}

export function notePaint(source: object, rect: Rect): void {
  for (const paints of Object.values(owned.get(source)?.paints ?? {})) paints.push(rect);
}

/** The live list, which its reader empties. */
export function paintsOn(source: object, reader: Reader): Rect[] | undefined {
  return owned.get(source)?.paints?.[reader];
}
