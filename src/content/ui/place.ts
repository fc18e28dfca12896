import { compose, invert, unitTo, type Matrix, type Rect } from '../../protocol/geometry';
import type { PageState } from '../../protocol/page';

export function place({ style }: HTMLElement, { x, y, width, height }: Rect): void {
  Object.assign(style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
}

export function viewportRect(): Rect {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

export function clientToArtboard({ clientRect, toArtboard }: PageState): Matrix {
  return compose(toArtboard, invert(unitTo(clientRect)));
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** The way that each arrow key points. */
export const ARROWS = new Map([
  ['ArrowLeft', { x: -1, y: 0 }],
  ['ArrowRight', { x: 1, y: 0 }],
  ['ArrowUp', { x: 0, y: -1 }],
  ['ArrowDown', { x: 0, y: 1 }],
]);
