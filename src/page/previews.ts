import { invert, isSameSize, mapRect, pad, wholeOf, wholePixels } from '../protocol/geometry';
import type { PageArguments, PageResult } from '../protocol/page';
import { drawScene, sceneNear } from './document/draw';
import type { Scene } from './document/scene';
import { createContext, readContext, redraw } from './document/surface';
import type { Context } from './fabric/types';

/** Small renders of the artboard, which are only looked at. */
export class Previews {
  /** Kept from one to the next, since fresh memory costs as much as the drawing. */
  private last?: Context;

  render(scene: Scene, { toOutput, ...size }: PageArguments['render']): PageResult<'render'> {
    const { last } = this;
    const context = last && isSameSize(last.canvas, size) ? last : createContext(size);
    // The canvas is kept only once it has proved readable, since a tainted one stays so.
    this.last = undefined;
    context.reset();
    context.imageSmoothingQuality = 'medium';
    // A clip through the middle of pixels would slow all that is drawn in it.
    const shown = wholePixels(pad(mapRect(toOutput, wholeOf(scene.artboard)), -0.5));
    const near = sceneNear(scene, mapRect(invert(toOutput), wholeOf(size)));
    redraw(context, shown, () => drawScene(context, near, toOutput));
    const blob = new Uint8Array(readContext(context, scene).buffer);
    this.last = context;
    return { blob };
  }

  clear(): void {
    this.last = undefined;
  }
}
