import { intersect, type Rect } from '../../protocol/geometry';
import type { PageState } from '../../protocol/page';
import { viewportRect } from './place';

export interface CanvasView {
  page: PageState;
  /** The part of `page.clientRect` that shows. */
  visible: Rect;
}

function liesAt(element: Element, rect: Rect): boolean {
  const found = element.getBoundingClientRect();
  return (['x', 'y', 'width', 'height'] as const).every((side) => Math.abs(found[side] - rect[side]) < 1);
}

/** The part of the canvas that shows. Editors often scroll a large canvas inside a pane, between their toolbars. */
export class VisibleArea {
  private readonly observer: IntersectionObserver;
  private asked?: string;
  private measured?: Rect;

  constructor(onChange: () => void, signal: AbortSignal) {
    // Only the browser knows which ancestors really clip an element.
    this.observer = new IntersectionObserver(
      (entries) => {
        this.observer.disconnect();
        const { x, y, width, height } = entries[entries.length - 1].intersectionRect;
        this.measured = { x, y, width, height };
        onChange();
      },
      { root: document },
    );
    signal.addEventListener('abort', () => this.observer.disconnect());
  }

  /** When the canvas has moved, the answer is put right a frame later, through `onChange`. */
  of(clientRect: Rect): Rect {
    const question = JSON.stringify([clientRect, viewportRect()]);
    if (question !== this.asked) {
      this.asked = question;
      this.observer.disconnect();
      const canvas = [...document.querySelectorAll('canvas')].find((element) => liesAt(element, clientRect));
      if (canvas) this.observer.observe(canvas);
      else this.measured = undefined;
    }
    return intersect(clientRect, this.measured ?? viewportRect());
  }
}
