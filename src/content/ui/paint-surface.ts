import { isEmpty, mapPoint, wholeOf, type Point, type Rect } from '../../protocol/geometry';
import { combineMasks, isEmptyMask } from '../../protocol/mask';
import { rectMask } from '../../protocol/shapes';
import { h, onUser } from '../../ui/dom';
import { failureText } from '../../ui/failure-text';
import { t } from '../../ui/i18n';
import { Gesture } from './gesture';
import type { PageUiActions } from './model';
import { drawPreview } from './paint-preview';
import { isRound, type PaintTools } from './paint-tools';
import { ARROWS, clamp, clientToArtboard } from './place';
import type { CanvasView } from './visible-area';

const KEY_STEP = 4;

function holds({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.y >= y && point.x < x + width && point.y < y + height;
}

/** Turns a pointer, or the arrow keys and Space, into gestures, and hands each finished one on as a mask. */
export class PaintSurface {
  readonly element = h('canvas', {
    class: 'surface',
    tabindex: '0',
    role: 'application',
    'aria-label': t('paintArea'),
    'aria-description': t('keyboardHint'),
  });
  private cursor?: Point;
  private gesture?: Gesture;
  private isFinding = false;

  constructor(
    private readonly tools: PaintTools,
    private readonly actions: PageUiActions,
    private readonly view: () => CanvasView,
    private readonly redraw: () => void,
  ) {
    const { element } = this;
    const at = ({ clientX, clientY }: PointerEvent): Point => ({ x: clientX, y: clientY });
    onUser(element, 'pointerdown', (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      this.begin(at(event), event.altKey);
    });
    onUser(element, 'pointermove', (event) => {
      if (event.isPrimary) for (const step of [...(event.getCoalescedEvents?.() ?? []), event]) this.move(at(step));
    });
    onUser(element, 'pointerup', (event) => event.isPrimary && this.finish());
    onUser(element, 'pointercancel', () => this.cancel());
    onUser(element, 'pointerleave', () => this.move(undefined));
    onUser(element, 'contextmenu', (event) => event.preventDefault());
    onUser(element, 'keydown', (event) => this.onKey(event));
  }

  /** Drops the unfinished gesture, and says whether there was one. */
  cancel(): boolean {
    const had = this.gesture !== undefined;
    this.gesture = undefined;
    this.redraw();
    return had;
  }

  draw(): void {
    const { tool, size } = this.tools;
    this.element.style.cursor = this.isFinding ? 'progress' : 'crosshair';
    const cursor = this.cursor && { ...this.cursor, size: isRound(tool) ? size : 0 };
    drawPreview(this.element, this.view(), this.gesture, cursor);
  }

  private onKey(event: KeyboardEvent): void {
    const way = ARROWS.get(event.key);
    if (!way && event.key !== ' ' && event.key !== 'Enter') return;
    event.preventDefault();
    this.tools.say(t('keyboardHint'));
    const { x, y, width, height } = this.view().visible;
    const from = this.cursor ?? { x: x + width / 2, y: y + height / 2 };
    if (way) {
      const step = event.shiftKey ? 8 * KEY_STEP : KEY_STEP;
      this.move({ x: clamp(from.x + way.x * step, x, x + width), y: clamp(from.y + way.y * step, y, y + height) });
    } else if (!event.repeat) {
      if (this.gesture) this.finish();
      else this.begin(from, event.altKey);
    }
  }

  private begin(point: Point, subtracts: boolean): void {
    const { tool, size } = this.tools;
    const { page, visible } = this.view();
    if (isEmpty(visible)) return;
    this.cursor = point;
    if (tool === 'subject') return void this.findSubject(point);
    this.gesture = new Gesture(tool, size, subtracts || tool === 'eraser' ? 'subtract' : 'add', page.geometryId);
    this.gesture.extend(point, page);
    this.redraw();
  }

  private move(point: Point | undefined): void {
    if (point && point.x === this.cursor?.x && point.y === this.cursor.y) return;
    this.cursor = point;
    if (point) this.gesture?.extend(point, this.view().page);
    this.redraw();
  }

  private finish(): void {
    const { gesture } = this;
    const { page, visible } = this.view();
    this.cancel();
    if (gesture?.geometryId !== page.geometryId) return;
    // A drag that leaves the canvas must not select parts of a zoomed picture that the user cannot see.
    const shape = combineMasks(gesture.toMask(page), rectMask(visible, clientToArtboard(page), page), 'intersect');
    if (!isEmptyMask(shape)) this.actions.paint(shape, gesture.mode);
  }

  private async findSubject(client: Point): Promise<void> {
    const { page, visible } = this.view();
    const point = mapPoint(clientToArtboard(page), client);
    if (this.isFinding || !holds(visible, client) || !holds(wholeOf(page), point)) return;
    this.isFinding = true;
    this.tools.say(t('findingSubject'));
    this.redraw();
    await this.actions.paintSubject(point).then(
      () => this.tools.say(),
      (error: unknown) => this.tools.say(failureText(error), 'error'),
    );
    this.isFinding = false;
    this.redraw();
  }
}
