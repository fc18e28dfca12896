import browser from 'webextension-polyfill';
import { abortable } from '../protocol/abort';
import { fail, failureOf, unwrap, type Outcome } from '../protocol/errors';
import { isSameSize, type Point } from '../protocol/geometry';
import { randomId } from '../protocol/handshake';
import { checkSize } from '../protocol/limits';
import type { Mask } from '../protocol/mask';
import type { PageState } from '../protocol/page';
import { endedError, type EndReason, type Route, type TabEvent, type TabStatus } from '../protocol/tab';
import { createCommands, type Commands } from './commands';
import { onNavigation } from './navigation';
import type { PageLink } from './page-link';
import { Selection } from './selection';
import type { PageUi } from './ui/model';
import { createPageUi } from './ui/page-ui';

/** How long the page bar's Undo may wait for the page. */
const USER_UNDO_MS = 15_000;
const AGENT_DRAW_MS = 80;

/**
 * One grant, inside its tab.
 * - Once it has ended, no command of the hub reaches the page again, whatever the worker or the hub believe.
 * - The mask always belongs to the artboard's present geometry.
 */
export class Share {
  ended?: EndReason;
  private readonly granted = new AbortController();
  /** Outlives the grant while the page bar still offers the bridge history. */
  private readonly shown = new AbortController();
  private readonly selection = new Selection();
  private readonly commands: Commands;
  private readonly ui: PageUi;
  private drawing?: ReturnType<typeof setTimeout>;
  private drawn?: { mask: Mask; text: string };
  private status: TabStatus = { connected: true };

  constructor(
    readonly grantId: string,
    private readonly agentName: string,
    private readonly page: PageLink,
    private state: PageState,
  ) {
    this.commands = createCommands(page, this.selection);
    const thenDraw = <A extends unknown[]>(act: (...args: A) => void) => {
      return (...args: A): void => {
        act(...args);
        this.draw();
      };
    };
    const quietly = (work: Promise<unknown>): void => void work.then(() => this.refresh()).catch(() => undefined);
    this.ui = createPageUi(
      {
        takeOver: () => this.end('taken_over'),
        undo: () => quietly(page.call('undo', { editId: randomId(), deadline: Date.now() + USER_UNDO_MS })),
        redo: () => quietly(page.call('redo', {})),
        restoreSelection: thenDraw(() => this.selection.restore()),
        clearSelection: thenDraw(() => this.selection.clear()),
        paint: thenDraw((shape, mode) => this.selection.paint(shape, mode)),
        paintSubject: (point) => this.paintSubject(point),
        dismiss: () => this.remove(),
      },
      this.shown.signal,
    );
    onNavigation(() => this.end('closed'), this.shown.signal);
    // A frozen tab never hears of a Port that closed meanwhile, nor what was sent on it.
    document.addEventListener('resume', (event) => event.isTrusted && this.wakeWorker(), {
      signal: this.granted.signal,
    });
    this.draw();
    void this.follow();
  }

  get pictureId(): string {
    return this.state.pictureId;
  }

  async run({ command, pictureId, deadline }: Route, args: object): Promise<unknown> {
    const { signal } = this.granted;
    signal.throwIfAborted();
    const state = await abortable(this.refresh(), signal);
    signal.throwIfAborted();
    if (state.pictureId !== pictureId) throw endedError('closed');
    if (Date.now() > deadline) throw fail('action_timeout', 'The page was too slow, so nothing was done.');
    if (command !== 'state') checkSize(state);
    // Not cut short by the grant's end: the page has the command now, and only its answer says what happened.
    return this.commands[command](args as never, state).finally(() => this.drawSoon());
  }

  show(status: TabStatus): void {
    this.status = status;
    this.drawSoon();
  }

  paint(): void {
    this.ui.startPainting();
  }

  /** The worker was stopped. A message starts it again, and it answers with a reason if the grant has ended. */
  wakeWorker(): void {
    if (this.ended) return;
    this.tell({ grantId: this.grantId, type: 'wake' }).then(
      (reason) => reason && !this.ended && this.end(reason as EndReason),
      () => this.end('closed'),
    );
  }

  end(reason: EndReason): void {
    if (!this.ended) {
      this.ended = reason;
      this.granted.abort(endedError(reason));
      this.selection.reset();
      this.tell({ grantId: this.grantId, type: 'ended', reason }).catch(() => undefined);
    }
    if (reason === 'closed' || this.state.history === 'editor') return this.remove();
    this.page.call('detach', { keepHistory: true }).catch(() => undefined);
    this.draw();
    this.refresh().then(
      ({ canUndo, canRedo }) => canUndo || canRedo || this.remove(),
      () => this.remove(),
    );
  }

  /** Leaves the page as it was before sharing, but for the edits. */
  remove(): void {
    if (this.shown.signal.aborted) return;
    this.shown.abort();
    this.page.call('detach', { keepHistory: false }).catch(() => undefined);
  }

  private async tell(event: TabEvent): Promise<unknown> {
    return browser.runtime.sendMessage(event);
  }

  private async paintSubject(point: Point): Promise<void> {
    const { geometryId } = this.state;
    const shape = unwrap((await this.tell({ grantId: this.grantId, type: 'subject', point })) as Outcome<Mask>);
    if (!this.ended && geometryId === this.state.geometryId) this.selection.paint(shape, 'add');
    this.draw();
  }

  private async follow(): Promise<void> {
    const { signal } = this.shown;
    try {
      while (!signal.aborted) this.accept(await abortable(this.page.call('nextState', {}), signal));
    } catch (error) {
      this.endIfGone(error);
    }
  }

  private async refresh(): Promise<PageState> {
    try {
      return this.accept(await this.page.call('state', {}));
    } catch (error) {
      this.endIfGone(error);
      throw error;
    }
  }

  private endIfGone(error: unknown): void {
    if (!this.ended && failureOf(error).code === 'not_found') this.end('closed');
  }

  private accept(state: PageState): PageState {
    const before = this.state;
    this.state = state;
    if (!isSameSize(state, before) || state.geometryId !== before.geometryId) this.selection.reset();
    if (!this.ended && state.pictureId !== before.pictureId) {
      this.tell({ grantId: this.grantId, type: 'picture', pictureId: state.pictureId }).catch(() => undefined);
    }
    if (JSON.stringify(state) !== JSON.stringify(before)) this.draw();
    return state;
  }

  /** An agent's calls come in bursts, and a frame for each would hold up the next. */
  private drawSoon(): void {
    this.drawing ??= setTimeout(() => {
      this.drawing = undefined;
      this.draw();
    }, AGENT_DRAW_MS);
  }

  private draw(): void {
    if (this.shown.signal.aborted) return;
    const { mask, owner, canRestore } = this.selection;
    const sharing = this.ended ? { connected: false } : { agentName: this.agentName, ...this.status };
    const rest = { ...sharing, page: this.state, owner, canRestore };
    // Every command comes by here, and each update costs the page a frame.
    const text = JSON.stringify(rest);
    if (mask === this.drawn?.mask && text === this.drawn.text) return;
    this.drawn = { mask, text };
    this.ui.update({ ...rest, mask });
  }
}
