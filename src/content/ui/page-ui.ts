import { raiseShield } from './input-shield';
import { createLayer } from './layer';
import { MaskOverlay } from './mask-overlay';
import type { PageUi, PageUiActions, PageUiModel } from './model';
import { createPageBar } from './page-bar';
import { PaintSurface } from './paint-surface';
import { PaintTools } from './paint-tools';
import { VisibleArea, type CanvasView } from './visible-area';

export function createPageUi(actions: PageUiActions, signal: AbortSignal): PageUi {
  let model: PageUiModel | undefined;
  let painting: AbortController | undefined;
  let focusBefore: Element | null = null;
  let isDrawDue = false;

  const layer = createLayer(signal);
  const overlay = new MaskOverlay();
  const bar = createPageBar(actions, () => (painting ? stopPainting() : startPainting()));
  const tools = new PaintTools(stopPainting, drawSoon);
  const area = new VisibleArea(drawSoon, signal);
  const view = (): CanvasView => ({ page: model!.page, visible: area.of(model!.page.clientRect) });
  const surface = new PaintSurface(tools, actions, view, drawSoon);

  function draw(): void {
    isDrawDue = false;
    if (!model || signal.aborted) return;
    overlay.draw(model, view().visible);
    bar.show(model, painting !== undefined);
    if (painting) surface.draw();
  }

  /** However many updates come, there is one drawing for a frame, and none in a hidden tab. */
  function drawSoon(): void {
    if (!isDrawDue) requestAnimationFrame(draw);
    isDrawDue = true;
  }

  function onPaintKey(event: KeyboardEvent): void {
    if (event.type === 'keydown' && !event.ctrlKey && !event.metaKey && !event.altKey) tools.shortcut(event);
    // On release, or the editor would hear the rest of the key press.
    if (event.type === 'keyup' && event.key === 'Escape' && !surface.cancel()) stopPainting();
  }

  function startPainting(): void {
    if (painting || model?.agentName === undefined || signal.aborted) return;
    painting = new AbortController();
    focusBefore = layer.querySelector(':focus') ?? document.activeElement;
    tools.say();
    bar.tools.append(tools.element);
    const content = [surface.element, bar.element];
    raiseShield(layer, { content, onKey: onPaintKey, onLost: stopPainting, signal: painting.signal });
    draw();
  }

  function stopPainting(): void {
    if (!painting) return;
    surface.cancel();
    // Both return to this document first: a browser may drop the listeners of nodes in a frame that goes away.
    document.adoptNode(surface.element).width = 0;
    layer.append(bar.element);
    tools.element.remove();
    painting.abort();
    painting = undefined;
    window.focus();
    (focusBefore as HTMLElement | null)?.focus({ preventScroll: true });
  }

  function watchPixelRatio(): void {
    const changed = (): void => {
      drawSoon();
      watchPixelRatio();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', changed, { once: true, signal });
  }

  watchPixelRatio();
  addEventListener('resize', drawSoon, { signal });
  signal.addEventListener('abort', stopPainting);

  return {
    startPainting,
    update(next) {
      const isFirst = model === undefined;
      model = next;
      if (next.agentName === undefined) stopPainting();
      if (!isFirst) return drawSoon();
      // Take over is there from the moment that sharing starts, whether or not the tab gets a frame.
      layer.append(overlay.element, bar.element);
      draw();
      bar.settle();
    },
  };
}
