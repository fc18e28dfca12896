import { isSameSize, wholeOf, wholePixels, type Size } from '../protocol/geometry';
import type { Frame } from '../protocol/page';
import { blends, drawScene, needsOwnCanvas } from './document/draw';
import type { Scene } from './document/scene';
import { allocateContext, createContext, ONE_PIXEL, readContext, redraw } from './document/surface';
import { isImage } from './fabric/images';
import { IDENTITY, withChildren } from './fabric/objects';
import type { Context } from './fabric/types';
import { Frames } from './frames';
import { withOverrides } from './overrides';
import { changeBetween, traceOf, type Trace } from './trace';

/** Tracing an object costs about as much as drawing and comparing this many pixels. */
const PIXELS_PER_TRACED_OBJECT = 3000;

/**
 * An object that is drawn through a canvas of its own leaves no calls. Where only its opacity or shadow asks for that,
 * it is traced without one: its pixels follow from those calls and from its size, which sets that canvas's.
 */
function traceScene(scene: Scene): Trace | undefined {
  const objects = withChildren(scene.layers);
  if (objects.length * PIXELS_PER_TRACED_OBJECT >= scene.artboard.width * scene.artboard.height) return undefined;
  const layered = objects.filter(needsOwnCanvas);
  if (withChildren(layered).some((each) => isImage(each) || each.clipPath || blends(each))) return undefined;
  const setting = layered.map(({ width, height, strokeWidth, objectCaching }) => [
    width,
    height,
    strokeWidth,
    objectCaching,
  ]);
  return withOverrides((overrides) => {
    for (const object of layered) overrides.set(object, { objectCaching: false });
    return traceOf((context) => drawScene(context, scene, IDENTITY), setting.join());
  });
}

/** Renders the artboard at native size, unless it would come out as it did last time. */
export class Snapshots {
  readonly frames = new Frames();
  /** The canvas is kept between snapshots, since a fresh one costs a page fault for every thousand pixels. */
  private last?: { context: Context; frame?: Frame; trace?: Trace };

  /** Makes the canvas for the next snapshot beforehand, so that its one task is short. */
  async prepare(size: Size): Promise<void> {
    if (!this.lastOf(size)) this.last = { context: await allocateContext(size) };
  }

  take(scene: Scene): Frame {
    const last = this.lastOf(scene.artboard);
    const trace = traceScene(scene);
    const change = changeBetween(last?.trace, trace);
    if (last?.frame && change === 'none') return last.frame;

    // The canvas is kept only once it has proved readable, since a tainted one stays so.
    this.last = undefined;
    const context = last?.context ?? createContext(scene.artboard);
    const changed = typeof change === 'object' ? wholePixels(change) : undefined;
    const part = changed && trace?.onlyCopies ? changed : wholeOf(scene.artboard);
    redraw(context, part, () => drawScene(context, scene, IDENTITY));
    readContext(context, scene, ONE_PIXEL);
    const frame = this.frames.hold(context, changed);
    this.last = { context, frame, trace };
    return frame;
  }

  clear(): void {
    this.frames.clear();
    this.last = undefined;
  }

  private lastOf(size: Size): Snapshots['last'] {
    return this.last && isSameSize(this.last.context.canvas, size) ? this.last : undefined;
  }
}
