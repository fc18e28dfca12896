import { h } from '../../ui/dom';
import { t } from '../../ui/i18n';
import { adoptStyles } from './styles';

/** Editors act on these as shortcuts, or as a click outside their dialog, so ours do not bubble out to them. */
const KEPT_INSIDE = [
  ...['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'dblclick', 'touchstart', 'touchend'],
  ...['keydown', 'keypress', 'keyup', 'focusin'],
];

/** A key that our controls have no use for, such as the editor's Ctrl+Z, is the editor's wherever the focus is. */
function isForEditor(event: Event): boolean {
  return event instanceof KeyboardEvent && !/^(Enter| |Tab|Arrow\w+)$/.test(event.key);
}

/** The dialog or full-screen element outside of which the browser makes everything inert. */
function topModal(): Element | undefined {
  let modal: Element | undefined;
  // A modal takes the focus when it opens, which also finds one inside a component.
  for (let focused = document.activeElement; focused; focused = focused.shadowRoot?.activeElement ?? null) {
    modal = focused.closest(':modal') ?? modal;
  }
  return modal ?? [...document.querySelectorAll(':modal')].at(-1);
}

/**
 * Makes a pointer-transparent layer over the viewport, in a closed shadow root and in the browser's top layer.
 * It moves into a modal that opens, and comes back if the page removes it.
 */
export function createLayer(signal: AbortSignal): HTMLElement {
  // A page could define a custom element of our name and reach its shadow root, but it cannot redefine a div.
  const host = h('div', { 'data-tabbrush': '' });
  const root = host.attachShadow({ mode: 'closed' });
  const layer = h('div', { class: 'theme layer', popover: 'manual', lang: t('language') });
  adoptStyles(root, window);
  root.append(layer);
  for (const type of KEPT_INSIDE) root.addEventListener(type, (event) => isForEditor(event) || event.stopPropagation());
  if (signal.aborted) return layer;

  // A page that removes us as fast as we return would otherwise never leave its microtask queue.
  const removals = new MutationObserver(() => host.isConnected || requestAnimationFrame(seat));
  function seat(): void {
    const parent = topModal() ?? document.documentElement;
    if (signal.aborted || (host.parentNode === parent && layer.matches(':popover-open'))) return;
    parent.append(host);
    layer.style.zoom = String(1 / parent.currentCSSZoom);
    layer.showPopover();
    removals.disconnect();
    for (let node: Node | null = parent; node; node = node instanceof ShadowRoot ? node.host : node.parentNode) {
      removals.observe(node, { childList: true });
    }
  }

  seat();
  for (const type of ['toggle', 'close', 'focusin', 'fullscreenchange']) {
    // Later, since the page may be in the middle of moving or removing the element that the event is about.
    document.addEventListener(type, () => requestAnimationFrame(seat), { capture: true, signal });
  }
  signal.addEventListener('abort', () => {
    removals.disconnect();
    host.remove();
  });
  return layer;
}
