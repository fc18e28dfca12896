// The canvases that TabBrush put in place of an image's source. Since it alone paints on them, it knows where they change.
import type { Rect } from '../protocol/geometry';
import type { Context, Source } from './fabric/types';

type Reader = 'trace' | 'preview';

interface Owned {
  context: Context;
  /** Where it was painted since each reader last looked. Absent once the page has asked for a way to paint on it too. */
  paints?: Record<Reader, Rect[]>;
  /** The source that it is a copy of, but for its paints. Only its first trace may rely on that. */
  original?: Source;
}

const owned = new WeakMap<object, Owned>();

export function own(context: Context, original: Source): void {
  const { canvas } = context;
  if (owned.has(canvas)) return;
  const entry: Owned = { context, original, paints: { trace: [], preview: [] } };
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

export function takeOriginal(source: object): Source | undefined {
  const entry = owned.get(source);
  const original = entry?.original;
  delete entry?.original;
  return original;
}
