import type { Point } from '../../protocol/geometry';
import { onUser } from '../../ui/dom';
import { ARROWS, clamp } from './place';

const KEY_STEP = 24;
const PROBE_STEP = 24;
/** Shares of the free room, best first: along the bottom, along the top, then clear of a toolbar at either. */
const SPOTS = [1, 0, 0.88, 0.12].flatMap((y) => [0.5, 1, 0].map((x) => ({ x, y })));

function setSpot({ style }: HTMLElement, { x, y }: Point): void {
  style.setProperty('--x', `${x * 100}%`);
  style.setProperty('--y', `${y * 100}%`);
}

/** Hiding a control is much worse than hiding some of the picture. */
function costOfHiding(element: Element | null): number {
  if (!element) return 0;
  if (element.localName === 'canvas') return 1;
  return element.closest('a, button, input, select') || getComputedStyle(element).cursor === 'pointer' ? 100 : 0;
}

export function moveToFreeSpot(panel: HTMLElement): void {
  const room = panel.parentElement!.getBoundingClientRect();
  const { width, height } = panel.getBoundingClientRect();
  let best = { spot: SPOTS[0], cost: Infinity };
  panel.style.visibility = 'hidden';
  for (const spot of SPOTS) {
    const [left, top] = [room.x + spot.x * (room.width - width), room.y + spot.y * (room.height - height)];
    let cost = 0;
    for (let x = 1; x < width && cost < best.cost; x += PROBE_STEP) {
      for (let y = 1; y < height; y += PROBE_STEP / 2)
        cost += costOfHiding(document.elementFromPoint(left + x, top + y));
    }
    if (cost < best.cost) best = { spot, cost };
  }
  panel.style.visibility = '';
  setSpot(panel, best.spot);
}

/**
 * Lets the user move `panel` by dragging `handle`, or with the arrow keys while the focus is in it. The place is kept as
 * a share of the free room, so the panel stays on screen when it or the window changes size.
 */
export function makeMovable(panel: HTMLElement, handle: HTMLElement): void {
  function moveTo({ x, y }: Point): void {
    const room = panel.parentElement!.getBoundingClientRect();
    const { width, height } = panel.getBoundingClientRect();
    const share = (offset: number, free: number): number => clamp(offset / Math.max(1, free), 0, 1);
    setSpot(panel, { x: share(x - room.x, room.width - width), y: share(y - room.y, room.height - height) });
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
