// What the page script answers. The page can forge all of it, so the content script parses each result with the schema
// here. The page script imports only types from this file.
import * as z from 'zod';
import type { Binary } from './binary';
import type { Outcome } from './errors';
import type { Matrix, Rect, Size } from './geometry';
import { cutLabel, LIMITS } from './limits';
import type { Mask } from './mask';

const id = z.string().max(64);
export const label = z.string().transform(cutLabel);
const pixel = z.int().min(0).max(LIMITS.canvasSide);
const size = z.object({ width: pixel.min(1), height: pixel.min(1) });
const rect = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const matrix = z.tuple([z.number(), z.number(), z.number(), z.number(), z.number(), z.number()]);
const isRuns = (row: number[]): boolean => row.length % 2 === 0 && row.every((x, i) => i === 0 || x > row[i - 1]);
const mask = z.object({ top: pixel, rows: z.array(z.array(pixel).refine(isRuns)).max(LIMITS.canvasSide) });
/** In Firefox, the page's arrays are no instances of a content script's classes. */
const bytes = z
  .custom<Uint8Array<ArrayBuffer>>((value) => Object.prototype.toString.call(value) === '[object Uint8Array]')
  .refine(({ buffer }) => buffer.byteLength <= LIMITS.pageReplyBytes);
const blob = z.union([bytes, z.instanceof(Blob).refine(({ size }) => size <= LIMITS.pageReplyBytes)]);
/** RGBA bytes, not premultiplied, row by row. */
const pixels = z.object({ blob });
/** Stands for the very bytes of an image's source, where it is a `data:` URL. */
const sourceName = z.string().max(128).optional();
const nothing = z.undefined();

const pageState = z.object({
  /** Changes when the user loads another picture, and only then. */
  pictureId: id,
  /** Changes when crop, rotate, flip or resize gives artboard pixels another meaning, and with `pictureId`. */
  geometryId: id,
  /** The artboard at native size. It may be over the limits, which commands then refuse. */
  width: z.int().min(1),
  height: z.int().min(1),
  history: z.enum(['editor', 'bridge']),
  /** Of the bridge history; false with the editor's. */
  canUndo: z.boolean(),
  canRedo: z.boolean(),
  /** The visible canvas, in this frame's client coordinates. */
  clientRect: rect,
  /** From 0..1 of the visible canvas to artboard pixels. */
  toArtboard: matrix,
});
export type PageState = z.infer<typeof pageState>;

const objectInfo = z.object({
  objectId: id,
  type: label,
  text: label.optional(),
  /** The group that holds it. */
  parentId: id.optional(),
  /** In artboard pixels. */
  bounds: rect,
});
export type ObjectInfo = z.infer<typeof objectInfo>;

/** A render of the whole artboard at native size, which the page holds until `readFrame` has read it. */
const frame = size.extend({
  frameId: id,
  /** Outside the strips `from` up to `to`, it is known to equal the frame `baseId`. */
  changes: z.object({ baseId: id, from: pixel, to: pixel }).optional(),
});
export type Frame = z.infer<typeof frame>;

export const pageResults = {
  probe: z.object({
    canvases: z.array(z.object({ canvasId: id, width: z.number(), height: z.number(), clientRect: rect })).max(100),
    /** Why there are none. */
    problem: z.enum(['no_canvas', 'not_fabric', 'static_canvas', 'unreachable']).optional(),
  }),
  attach: pageState,
  detach: nothing,
  state: pageState,
  nextState: pageState,
  objects: z.array(objectInfo).max(LIMITS.objects),
  objectMask: mask,
  render: z.object({ blob: bytes }),
  snapshot: frame,
  readFrame: z.object({
    /** The changed columns of each changed strip. `blob` has their RGBA bytes, one strip after another. */
    strips: z.array(z.object({ index: pixel, x: pixel, width: pixel.min(1) })).max(LIMITS.canvasSide),
    blob,
  }),
  beginEdit: size.extend({
    /** `width` and `height` are the work space's: the artboard's, or those of the target image's source. */
    mask,
    /**
     * `patch`: a PNG of the mask's bounds, transparent outside the mask. `pixels`: the same as RGBA bytes. `source`: a
     * PNG of all of the work space.
     */
    output: z.enum(['patch', 'pixels', 'source']),
    sourceName,
    /** Live objects that overlap the mask above the target. */
    above: z.array(objectInfo).max(LIMITS.objects),
  }),
  readPixels: pixels,
  stageEdit: z.object({ sourceName }),
  commitEdit: frame,
  endEdit: z.object({ applied: z.boolean() }),
  editObject: frame,
  whenIdle: nothing,
  undo: z.object({ changed: z.boolean(), undid: z.enum(['user', 'agent', 'unknown']) }),
  redo: z.object({ changed: z.boolean() }),
};

export interface ObjectChanges {
  text?: string;
  color?: string;
  /** The top left of its bounds, in artboard pixels. */
  x?: number;
  y?: number;
  /** A factor on its present size, about its centre. */
  scale?: number;
  /** Degrees clockwise, absolute, about its centre. */
  angle?: number;
  delete?: boolean;
}

/** `Date.now()` past which the command fails with `action_timeout` and changes nothing. */
interface Timed {
  deadline: number;
}
type None = Record<string, never>;

export interface PageArguments {
  /** Finds the Fabric canvases of this frame, largest first. */
  probe: None;
  attach: { canvasId: string };
  /** Drops every running edit and frame. With `keepHistory`, the bridge history lives on for `undo` and `redo`. */
  detach: { keepHistory: boolean };
  /** Read afresh, so it is true in a hidden tab too. */
  state: None;
  /** Answers once the state differs from the last answer to this command. It does no work while nothing happens. */
  nextState: None;
  /** Bottom first, each group followed by its children. */
  objects: None;
  objectMask: { objectId: string };
  /** The artboard, mapped by `toOutput`, well filtered when it shrinks, and transparent beyond its edges. */
  render: Size & { toOutput: Matrix };
  snapshot: None;
  /**
   * The strips `from` up to `to`: one of a run of reads that covers all that can differ from `baseId`. If that is the
   * last frame that was read in full, only what does differ is sent.
   */
  readFrame: { frameId: string; baseId?: string; from: number; to: number; isFirst: boolean; isLast: boolean };
  /**
   * Picks the layer and the work space, and remembers what lies under the mask. `target` is an object's ID, `all`, or
   * `image` for the topmost image under the mask.
   */
  beginEdit: { editId: string; mask: Mask; target: string };
  /** A part of the work space. */
  readPixels: { editId: string; rect: Rect };
  /** Decodes the result, which covers `rect` in the work space, and then waits as `whenIdle` does. It changes nothing. */
  stageEdit: { editId: string; rect: Rect; blob: Binary };
  /** At most once for an `editId`: checks, makes one step of history, and snapshots. */
  commitEdit: Timed & { editId: string };
  /** Says whether this edit, object edit or undo changed the canvas, and ensures that it never will from now on. */
  endEdit: { editId: string };
  editObject: Timed & { editId: string; objectId: string; changes: ObjectChanges };
  /** Waits for the user to stop dragging or typing, and for the editor to load. Else `editor_busy` after a while. */
  whenIdle: None;
  undo: Timed & { editId: string };
  /** Of the bridge history. */
  redo: None;
}

export type PageCommand = keyof PageArguments;
export type PageResult<C extends PageCommand> = z.infer<(typeof pageResults)[C]>;

/** The one function that the page script exposes over comlink. */
export type PageCall = <C extends PageCommand>(command: C, args: PageArguments[C]) => Promise<Outcome<PageResult<C>>>;
