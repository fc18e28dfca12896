import { RefreshCw } from 'lucide';
import browser from 'webextension-polyfill';
import { unwrap, type Outcome } from '../protocol/errors';
import type { AgentInfo, CanvasChoice, PopupState, TabProbe } from '../protocol/popup';
import { button, h, icon, prose, type Child } from '../ui/dom';
import { t } from '../ui/i18n';
import { redraw } from './redraw';
import type { Run } from './shared-card';
import { askUntilAnswered, askWorker } from './worker-link';

/** Finds the canvases of the popup's own tab, and offers to share one with each agent. */
export class SharePanel {
  readonly element = h('div', { class: 'card stack', hidden: '' });
  private state?: PopupState;
  private probe?: TabProbe;
  private searched = false;
  private chosen = 0;
  private isSharing = false;

  constructor(
    private readonly tabId: number,
    private readonly run: Run,
  ) {}

  show(state: PopupState): void {
    this.state = state;
    // No code runs in the page until there is someone to share it with.
    if (state.hub === 'connected' && !this.searched) this.search();
    this.draw();
  }

  private search(): void {
    this.searched = true;
    this.probe = undefined;
    this.draw();
    this.run(async () => {
      try {
        this.probe = await askUntilAnswered((api) => api.probe(this.tabId));
      } finally {
        this.probe ??= { canvases: [], problem: 'unreachable', closedFrames: [] };
        this.chosen = 0;
        this.draw();
      }
    });
  }

  private draw(): void {
    if (!this.state) return;
    const { probe, state } = this;
    const holder = state.shared.find(({ tabId }) => tabId === this.tabId)?.agent;
    const agents = state.agents.filter(({ agentId }) => agentId !== holder?.agentId);
    const nothingToOffer = holder !== undefined && (agents.length === 0 || !probe?.canvases.length);
    this.element.hidden = state.hub !== 'connected' || nothingToOffer;
    redraw(this.element, [probe, agents, holder], () => {
      if (!probe) return [h('p', { class: 'muted' }, t('searching'))];
      const noAgents = agents.length === 0 && h('p', {}, ...prose(t('noAgents')));
      if (probe.canvases.length === 0) return [...this.problem(probe), noAgents];
      return [
        probe.canvases.length > 1 && this.chooser(probe.canvases),
        ...agents.map((agent) => this.shareButton(agent, probe.canvases, holder === undefined)),
        noAgents || h('p', { class: 'muted small' }, t(holder ? 'shareInstead' : 'shareScope')),
        probe.closedFrames.length > 0 &&
          h('details', {}, h('summary', {}, t('otherFrames')), h('div', { class: 'stack' }, ...this.frames(probe))),
      ];
    });
  }

  private problem(probe: TabProbe): Child[] {
    const { problem = 'no_canvas' } = probe;
    return [
      h('p', {}, t(`problem_${problem}`)),
      ...this.frames(probe),
      problem !== 'restricted' && button({ id: 'search' }, () => this.search(), icon(RefreshCw), t('searchAgain')),
    ];
  }

  private frames({ closedFrames }: TabProbe): Child[] {
    if (closedFrames.length === 0) return [];
    const allow = async (origin: string): Promise<void> => {
      // Firefox's match patterns take no port.
      const { protocol, hostname } = new URL(origin);
      const pattern = import.meta.env.FIREFOX ? `${protocol}//${hostname}/*` : `${origin}/*`;
      if (await browser.permissions.request({ origins: [pattern] })) this.search();
    };
    return [
      h('p', { class: 'muted' }, t('closedFrames')),
      ...closedFrames.map((origin) =>
        button({ class: 'wraps' }, () => this.run(() => allow(origin)), t('allowFrame', origin)),
      ),
    ];
  }

  private chooser(canvases: CanvasChoice[]): HTMLElement {
    const highlight = (canvas?: CanvasChoice): void =>
      void askWorker((api) => api.highlight(this.tabId, canvas)).catch(() => undefined);
    const choices = canvases.map((canvas, index) => {
      const radio = h('input', { type: 'radio', name: 'canvas', id: `canvas-${index}` });
      radio.checked = index === this.chosen;
      radio.addEventListener('change', () => (this.chosen = index));
      radio.addEventListener('focus', () => highlight(canvas));
      radio.addEventListener('blur', () => highlight());
      const size = h('span', { class: 'muted' }, `${Math.round(canvas.width)} × ${Math.round(canvas.height)}`);
      const label = h('label', { class: 'choice row' }, radio, t('canvasNumber', String(index + 1)), size);
      label.addEventListener('pointerenter', () => highlight(canvas));
      label.addEventListener('pointerleave', () => highlight());
      return label;
    });
    return h('fieldset', {}, h('legend', {}, t('chooseCanvas')), ...choices);
  }

  private shareButton({ agentId, name, folder }: AgentInfo, canvases: CanvasChoice[], isPrimary: boolean): HTMLElement {
    const share = async (): Promise<void> => {
      // The second half of a double click would end the grant that the first half made.
      if (this.isSharing) return;
      this.isSharing = true;
      const sharing = askWorker<Outcome<void>>((api) => api.share(this.tabId, agentId, canvases[this.chosen]));
      unwrap(await sharing.finally(() => (this.isSharing = false)));
    };
    const label = t('shareWith', name);
    return button(
      {
        id: `share-${agentId}`,
        class: isPrimary ? 'share primary' : 'share',
        'aria-label': label,
        'aria-description': folder,
      },
      () => this.run(share),
      h('span', { class: 'clip' }, label),
      h('bdi', { class: 'clip folder' }, folder),
    );
  }
}
