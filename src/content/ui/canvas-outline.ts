import type { Rect } from '../../protocol/geometry';
import { h } from '../../ui/dom';
import { createLayer } from './layer';
import { place } from './place';

/** Outlines a client rectangle until the signal aborts. */
export function outlineCanvas(clientRect: Rect, signal: AbortSignal): void {
  const outline = h('div', { class: 'outline' });
  place(outline, clientRect);
  createLayer(signal).append(outline);
}
