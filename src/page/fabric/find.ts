import type { Rect } from '../../protocol/geometry';
import type { PageResult } from '../../protocol/page';
import { reachCanvas } from './reach';
import type { FabricCanvas } from './types';

const NAME_EVENT = 'tabbrush:name';
const MOST_CANVASES = 100;

function canvasElements(root: Document | ShadowRoot, found: HTMLCanvasElement[] = []): HTMLCanvasElement[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const element = walker.currentNode as Element;
    if (element.localName === 'canvas') found.push(element as HTMLCanvasElement);
    else if (element.shadowRoot) canvasElements(element.shadowRoot, found);
  }
  return found;
}

/** Where the pixels are: inside any border and padding, and after any CSS scaling. */
export function clientRectOf(element: HTMLCanvasElement): Rect {
  const box = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const [left, right, top, bottom] = ['left', 'right', 'top', 'bottom'].map((side) => {
    const inset = [`border-${side}-width`, `padding-${side}`].map((name) => parseFloat(style.getPropertyValue(name)));
    return ((inset[0] + inset[1]) * box.width) / element.offsetWidth || 0;
  });
  return { x: box.x + left, y: box.y + top, width: box.width - left - right, height: box.height - top - bottom };
}

const isUpper = (element: HTMLCanvasElement): boolean => element.classList.contains('upper-canvas');
const isShown = (element: HTMLCanvasElement): boolean =>
  element.offsetWidth > 0 && element.offsetHeight > 0 && element.checkVisibility({ visibilityProperty: true });

/** The upper canvas of each Fabric canvas on show. A hidden one is the app's scratch space, not the user's picture. */
export function upperCanvases(): HTMLCanvasElement[] {
  return canvasElements(document).filter((element) => isUpper(element) && isShown(element));
}

/** The element itself answers with its name, so that every injection of this script agrees on it. */
function canvasIdOf(element: HTMLCanvasElement): string {
  const detail: { id?: string } = {};
  element.dispatchEvent(new CustomEvent(NAME_EVENT, { detail }));
  if (detail.id) return detail.id;
  const id = Math.random().toString(36).slice(2);
  element.addEventListener(NAME_EVENT, (event) => ((event as CustomEvent<typeof detail>).detail.id = id));
  return id;
}

export function canvasById(canvasId: string): FabricCanvas | undefined {
  const upper = upperCanvases().find((element) => canvasIdOf(element) === canvasId);
  return upper && reachCanvas(upper);
}

export function probe(): PageResult<'probe'> {
  const area = ({ clientRect }: { clientRect: Rect }): number => clientRect.width * clientRect.height;
  const canvases = upperCanvases()
    .flatMap((upper) => {
      const canvas = reachCanvas(upper);
      if (!canvas) return [];
      const [width, height] = [Math.round(canvas.width), Math.round(canvas.height)];
      return { canvasId: canvasIdOf(upper), width, height, clientRect: clientRectOf(canvas.lowerCanvasEl) };
    })
    .sort((a, b) => area(b) - area(a));
  if (canvases.length > 0) return { canvases: canvases.slice(0, MOST_CANVASES) };
  const shown = canvasElements(document).filter(isShown);
  if (shown.some(isUpper)) return { canvases, problem: 'unreachable' };
  if (shown.some(({ classList }) => classList.contains('lower-canvas'))) return { canvases, problem: 'static_canvas' };
  return { canvases, problem: shown.length > 0 ? 'not_fabric' : 'no_canvas' };
}
