// Finds what changed on the artboard without drawing it, from the drawing calls themselves. The same calls give the
// same pixels, so this holds for changes that fire no event. Where a call's result could vary, there is no trace.
import { boundsOf, compose, cornersOf, mapRect, pad, scaling, translation, wholeOf } from '../protocol/geometry';
import type { Matrix, Rect } from '../protocol/geometry';
import { createContext, ONE_PIXEL } from './document/surface';
import { sizeOf } from './fabric/images';
import type { Context, Source } from './fabric/types';
import { paintsOn, takeOriginal } from './own-canvases';

/** The calls from one outermost `restore` to the next: in practice, one object. */
interface Passage {
  calls: unknown[];
  /** All that it can touch, when it only draws images and leaves no state behind. */
  reach?: Rect[];
  /** A new canvas of TabBrush's own in it, and the values of the image that gave just the same pixels in its place. */
  standIn?: { canvas: unknown; values: unknown[] };
}

export interface Trace {
  passages: Passage[];
  /** What the pixels depend on besides the calls. */
  setting: string;
  /** Where TabBrush's own canvases were painted since the last trace. */
  repainted: Rect[];
  /** It only copies whole pixels, so a part drawn through a clip comes out just as in a full drawing. */
  onlyCopies: boolean;
}

const HARMLESS = new Set(['save', 'restore', 'transform', 'translate', 'scale', 'rotate', 'setLineDash']);
const SHAPES = /^(fill|stroke|clip|clear|put)/;
/** Resampling lets a pixel show this far from its place. */
const SAMPLING = 2;
const QUERIES = /^(get|measure|isPoint)/;

/** Counts loads, since an element can be given other pixels from the same address. */
const loads = new WeakMap<HTMLImageElement, { count: number }>();

/** Values that stand for an argument, or nothing if it can change unseen, as the page's canvas, a pattern or a path can. */
function valuesOf(argument: unknown): unknown[] | undefined {
  if (Object(argument) !== argument) return [argument];
  if (Array.isArray(argument))
    return argument.every((item) => typeof item === 'number') ? [argument.join()] : undefined;
  if (argument instanceof HTMLCanvasElement && paintsOn(argument, 'trace'))
    return [argument, argument.width, argument.height];
  if (!(argument instanceof HTMLImageElement) || !argument.complete) return undefined;
  if (!loads.has(argument)) {
    const seen = { count: 0 };
    loads.set(argument, seen);
    argument.addEventListener('load', () => seen.count++);
  }
  return [argument, argument.currentSrc, loads.get(argument)!.count];
}

/** How a `drawImage` call maps its source, and the part that it draws, unless the state lets it affect more. */
function placingOf(context: Context, [source, ...args]: unknown[]): { toOutput: Matrix; part: Rect } | undefined {
  const hasShadow = context.shadowBlur || context.shadowOffsetX || context.shadowOffsetY;
  if (hasShadow || context.globalCompositeOperation !== 'source-over' || args.length < 4) return undefined;
  const rectOf = ([x, y, width, height]: unknown[]): Rect => ({ x, y, width, height }) as Rect;
  const part = args.length === 8 ? rectOf(args) : wholeOf(sizeOf(source as Source));
  const target = rectOf(args.slice(-4));
  const { a, b, c, d, e, f } = context.getTransform();
  const stretch = scaling(target.width / part.width, target.height / part.height);
  const toOutput = compose([a, b, c, d, e, f], translation(target.x, target.y), stretch, translation(-part.x, -part.y));
  return toOutput.every(Number.isFinite) ? { toOutput, part } : undefined;
}

/** Records what `draw` does. */
export function traceOf(draw: (context: Context) => void, setting: string): Trace | undefined {
  // It follows the state and answers queries. What lands on it does not matter.
  const scratch = createContext(ONE_PIXEL);
  const passages: Passage[] = [];
  let passage: Passage = { calls: [], reach: [] };
  const [repainted, drawnPaints]: [Rect[], Rect[][]] = [[], []];
  let [depth, isRepeatable, onlyCopies, looksAtCanvas] = [0, true, true, 0];
  /** Those made in this drawing, whose colours are among its calls. */
  const gradients = new Map<unknown, string[]>();

  function record(name: string, args: unknown[], isHarmless: boolean): void {
    passage.calls.push(name, args.length);
    for (const values of args.map((argument) => gradients.get(argument) ?? valuesOf(argument))) {
      if (values) passage.calls.push(...values);
      else isRepeatable = false;
    }
    if (name === 'save') depth++;
    if (!isHarmless || depth === 0) passage.reach = undefined;
    if (name !== 'restore' || --depth > 0) return;
    passages.push(passage);
    passage = { calls: [], reach: [] };
  }

  function drawImage(args: unknown[]): void {
    const placing = placingOf(scratch, args);
    const paints = paintsOn(args[0] as object, 'trace') ?? [];
    drawnPaints.push(paints);
    if (placing) {
      const reachOf = (rect: Rect): Rect => pad(mapRect(placing.toOutput, pad(rect, SAMPLING)), SAMPLING);
      passage.reach?.push(reachOf(placing.part));
      repainted.push(...paints.map(reachOf));
    } else if (paints.length > 0) isRepeatable = false;
    const [a, b, c, d, e, f] = placing?.toOutput ?? [];
    if (a !== 1 || b !== 0 || c !== 0 || d !== 1 || !Number.isInteger(e) || !Number.isInteger(f)) onlyCopies = false;
    // Copied whole pixels on a clear canvas are what the copy itself was made of.
    const original = takeOriginal(args[0] as object);
    const isExact = onlyCopies && drawnPaints.length === 1 && scratch.globalAlpha === 1;
    const values = isExact && original instanceof HTMLImageElement && valuesOf(original);
    if (values) passage.standIn = { canvas: args[0], values };
    record('drawImage', args, !!placing);
  }

  function call(name: string, args: unknown[]): unknown {
    if (name === 'drawImage') return drawImage(args);
    if (SHAPES.test(name)) onlyCopies = false;
    if (!QUERIES.test(name)) record(name, args, HARMLESS.has(name));
    const result: unknown = Reflect.apply(Reflect.get(scratch, name), scratch, args);
    if (result instanceof CanvasGradient) {
      gradients.set(result, [`gradient ${gradients.size}`]);
      result.addColorStop = (...stop) => record('addColorStop', [result, ...stop], false);
    }
    return result;
  }

  // Text looks at the canvas for nothing but its direction, which every drawing starts without.
  for (const name of ['getAttribute', 'setAttribute'] as const) {
    Reflect.set(scratch.canvas, name, (...args: unknown[]): unknown => {
      if (args[0] === 'dir') looksAtCanvas--;
      record(name, args, false);
      return Reflect.apply(Element.prototype[name], scratch.canvas, args);
    });
  }

  const recorder = new Proxy(scratch, {
    get(_, name: string) {
      const value: unknown = Reflect.get(scratch, name);
      // Code that looks at the canvas or its pixels would see other ones here than in the real drawing.
      if (name === 'canvas') looksAtCanvas++;
      if (name === 'getImageData') isRepeatable = false;
      return typeof value === 'function' ? (...args: unknown[]) => call(name, args) : value;
    },
    set(_, name: string, value: unknown) {
      // A filter can name an SVG element, which changes on its own.
      if (name === 'filter') isRepeatable = false;
      record(name, [value], true);
      return Reflect.set(scratch, name, value);
    },
  });
  draw(recorder);
  for (const paints of drawnPaints) paints.length = 0;
  if (!isRepeatable || looksAtCanvas !== 0) return undefined;
  return { passages: [...passages, passage], setting: `${fontsNow()} ${setting}`, repainted, onlyCopies };
}

const faceIds = new WeakMap<FontFace, number>();

/** The same text call gives other pixels once a font has loaded. */
function fontsNow(): string {
  const faces: string[] = [];
  document.fonts.forEach((face) => {
    if (!faceIds.has(face)) faceIds.set(face, Math.random());
    faces.push(`${faceIds.get(face)} ${face.family} ${face.status}`);
  });
  return faces.join();
}

function isSame(before: Passage | undefined, after: Passage | undefined): boolean {
  if (!before || !after) return false;
  const { calls, standIn } = after;
  // A canvas and an image each have as many values.
  const wanted = standIn
    ? calls.toSpliced(calls.indexOf(standIn.canvas), standIn.values.length, ...standIn.values)
    : calls;
  return before.calls.length === wanted.length && before.calls.every((value, at) => Object.is(value, wanted[at]));
}

/** The rectangle outside which two traces give the same pixels: `none` if they do everywhere, `all` if it is unknown. */
export function changeBetween(before: Trace | undefined, after: Trace | undefined): Rect | 'none' | 'all' {
  if (!before || !after || before.setting !== after.setting) return 'all';
  const [a, b] = [before.passages, after.passages];
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && isSame(a[head], b[head])) head++;
  while (head + tail < shorter && isSame(a.at(-1 - tail), b.at(-1 - tail))) tail++;
  const changed = [...a.slice(head, a.length - tail), ...b.slice(head, b.length - tail)];
  if (changed.some(({ reach }) => !reach)) return 'all';
  const corners = [...changed.flatMap(({ reach = [] }) => reach), ...after.repainted].flatMap(cornersOf);
  return corners.length > 0 ? boundsOf(corners) : 'none';
}
