import type { Point } from '../../protocol/geometry';
import { onUser } from '../../ui/dom';
import { ARROWS, clamp } from './place';

const KEY_STEP = 24;

/**
 * Lets the user move `panel` by dragging `handle`, or with the arrow keys while the focus is in it. The place is kept as
 * a share of the free room, so the panel stays on screen when it or the window changes size.
 */
export function makeMovable(panel: HTMLElement, handle: HTMLElement): void {
  function moveTo({ x, y }: Point): void {
    const room = panel.parentElement!.getBoundingClientRect();
    const { width, height } = panel.getBoundingClientRect();
    const share = (offset: number, free: number): string => `${clamp(offset / Math.max(1, free), 0, 1) * 100}%`;
    panel.style.setProperty('--x', share(x - room.x, room.width - width));
    panel.style.setProperty('--y', share(y - room.y, room.height - height));
  }

  let grip: Point = { x: 0, y: 0 };
  onUser(handle, 'pointerdown', (event) => {
    if (event.button !== 0) return;
    const { x, y } = panel.getBoundingClientRect();
    grip = { x: event.clientX - x, y: event.clientY - y };
    handle.setPointerCapture(event.pointerId);
  });
  onUser(handle, 'pointermove', (event) => {
    if (handle.hasPointerCapture(event.pointerId)) moveTo({ x: event.clientX - grip.x, y: event.clientY - grip.y });
  });
  onUser(handle, 'keydown', (event) => {
    const way = ARROWS.get(event.key);
    if (!way) return;
    event.preventDefault();
    const step = event.shiftKey ? 5 * KEY_STEP : KEY_STEP;
    const { x, y } = panel.getBoundingClientRect();
    moveTo({ x: x + way.x * step, y: y + way.y * step });
  });
}
