import { isSameSize, wholeOf, wholePixels, type Size } from '../protocol/geometry';
import type { Frame } from '../protocol/page';
import { drawScene, needsOwnCanvas } from './document/draw';
import type { Scene } from './document/scene';
import { createContext, allocateContext, ONE_PIXEL, readContext } from './document/surface';
import { familyOf, IDENTITY } from './fabric/objects';
import type { Context } from './fabric/types';
import { Frames } from './frames';
import { changeBetween, traceOf, type Trace } from './trace';

/** Tracing an object costs about as much as drawing and comparing this many pixels. */
const PIXELS_PER_TRACED_OBJECT = 3000;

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
    const { width, height } = scene.artboard;
    const last = this.lastOf(scene.artboard);
    const draw = (context: Context): void => drawScene(context, scene, IDENTITY);
    // An object that is drawn through a canvas of its own leaves no trace, and trying would draw it twice.
    const objects = scene.layers.flatMap(familyOf);
    const isTraceable = objects.length * PIXELS_PER_TRACED_OBJECT < width * height && !objects.some(needsOwnCanvas);
    const trace = isTraceable ? traceOf(createContext(ONE_PIXEL), draw) : undefined;
    const change = changeBetween(last?.trace, trace);
    if (last?.frame && change === 'none') return last.frame;

    // The canvas is kept only once it has proved readable, since a tainted one stays so.
    this.last = undefined;
    const context = last?.context ?? createContext(scene.artboard);
    const changed = typeof change === 'object' ? wholePixels(change) : undefined;
    const { x, y, ...size } = changed && trace?.onlyCopies ? changed : wholeOf(scene.artboard);
    context.save();
    context.beginPath();
    context.rect(x, y, size.width, size.height);
    context.clip();
    context.clearRect(x, y, size.width, size.height);
    draw(context);
    context.restore();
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
