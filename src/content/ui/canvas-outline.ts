import { h } from '../../ui/dom';
import { createLayer } from './layer';
import type { OutlineCanvas } from './model';
import { place } from './place';

export const outlineCanvas: OutlineCanvas = (clientRect, signal) => {
  const outline = h('div', { class: 'outline' });
  place(outline, clientRect);
  createLayer(signal).append(outline);
};
