import { fill, type Child } from '../ui/dom';

const drawnFrom = new WeakMap<Element, string>();

/**
 * Rebuilds an element's content, but only when `data` has changed: a button that is replaced between press and release
 * loses the click. The keyboard focus goes to the new element with the same ID.
 */
export function redraw(element: HTMLElement, data: unknown, build: () => Child[]): void {
  const key = JSON.stringify([data]);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  const focused = element.contains(document.activeElement) ? document.activeElement?.id : undefined;
  fill(element, ...build());
  if (focused) document.getElementById(focused)?.focus();
}
