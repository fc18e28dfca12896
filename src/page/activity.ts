import { rejected } from '../protocol/errors';
import type { Editor } from './editors/editor';
import { CanvasEvents } from './fabric/events';
import type { FabricCanvas } from './fabric/types';
import { CHANGE_EVENTS } from './history/recorder';
import { sleep, until } from './wait';

export interface ActivityListener {
  /** The view or the document may be different. */
  onStir(): void;
  /** The user has finished one change, or is about to start the next. */
  onPause(): void;
}

/** A canvas that was cleared and stays empty for this long was meant to be empty. */
const LOAD_MS = 2500;
const WATCH_AFTER_MS = 50;
/** A user who has pressed no key for this long has stopped typing. */
const TYPING_MS = 2000;

const isInFront = (): boolean => !document.hidden && document.hasFocus();

/** What the user and the editor are doing to one canvas. It runs only when they do something. */
export class Activity {
  private readonly events: CanvasEvents;
  private clearedAt = 0;
  private typedAt = 0;
  private isPointerDown = false;
  private hasRendered = false;
  private isPausePending = false;

  constructor(
    private readonly canvas: FabricCanvas,
    private readonly editor: Editor,
    private readonly listener: ActivityListener,
    signal: AbortSignal,
  ) {
    this.events = new CanvasEvents(canvas, signal);
    this.events.on(['canvas:cleared'], () => this.expectLoad());
    this.events.on([...CHANGE_EVENTS, 'text:editing:exited'], () => this.pauseSoon());
    this.events.on(['after:render'], () => {
      this.hasRendered = true;
      listener.onStir();
    });
    // Listening asks for a frame, which is slow with a large canvas. The page bar is about to need one anyway.
    void sleep(WATCH_AFTER_MS).then(() => signal.aborted || this.watchPage(signal));
  }

  private watchPage(signal: AbortSignal): void {
    const { canvas, listener } = this;
    const on = (types: string[], handle: (event: Event) => void): void =>
      types.forEach((type) => window.addEventListener(type, handle, { capture: true, passive: true, signal }));
    // Toolbars change objects with no event. Looking before each gesture keeps such changes apart.
    on(['pointerdown', 'keydown'], (event) => {
      if (this.hasRendered && event.isTrusted) this.pause();
      if (event.type === 'pointerdown') this.isPointerDown = event.composedPath()[0] === canvas.upperCanvasEl;
    });
    on(['keydown', 'input', 'compositionupdate', 'dblclick'], () => (this.typedAt = Date.now()));
    on(['pointerup', 'pointercancel', 'visibilitychange'], () => {
      if (this.isPointerDown) void sleep(1).then(() => this.hasRendered && this.pause());
      this.isPointerDown = false;
    });
    on(['scroll', 'resize', 'transitionend'], listener.onStir);

    const resizes = new ResizeObserver(listener.onStir);
    const moves = new MutationObserver(listener.onStir);
    resizes.observe(canvas.lowerCanvasEl);
    for (const node of ancestorsOf(canvas.lowerCanvasEl)) {
      moves.observe(node, { childList: true, attributeFilter: ['style', 'class'] });
      if (node instanceof ShadowRoot) node.addEventListener('scroll', listener.onStir, { capture: true, signal });
    }
    signal.addEventListener('abort', () => [resizes, moves].forEach((observer) => observer.disconnect()));
  }

  /** Whether the editor is between clearing the canvas and filling it again. */
  get isLoading(): boolean {
    const { _objects, backgroundImage } = this.canvas;
    return _objects.length === 0 && !backgroundImage && Date.now() - this.clearedAt < LOAD_MS;
  }

  /** Text left in editing mode in a window that the user has moved away from is not being typed in. */
  private get doing(): string | undefined {
    const { canvas } = this;
    const isDragging = this.isPointerDown || canvas._currentTransform || canvas._isCurrentlyDrawing;
    if (isDragging && !document.hidden) return 'The user is dragging on the canvas';
    const isTyping = canvas._activeObject?.isEditing && Date.now() - this.typedAt < TYPING_MS;
    if (isTyping && isInFront()) return 'The user is typing in a text box';
    return this.isLoading || this.editor.isBusy?.() ? 'The editor is still working' : undefined;
  }

  /**
   * Ends text editing around `action`, so that what the user typed is a step of their own, and because some editors
   * save nothing meanwhile. A user who is still there gets their caret back, or their next key would be a shortcut.
   */
  async outsideTextEditing<T>(action: () => Promise<T>): Promise<T> {
    const text = this.canvas._activeObject;
    if (!text?.isEditing) return action();
    text.exitEditing?.();
    try {
      return await action();
    } finally {
      if (isInFront() && this.canvas._activeObject === text) text.enterEditing?.();
    }
  }

  expectLoad(): void {
    this.clearedAt = Date.now();
    void sleep(LOAD_MS + 10).then(this.listener.onStir);
  }

  renew(): void {
    this.events.renew();
  }

  whenLoaded(): Promise<unknown> {
    return until(() => !this.isLoading, LOAD_MS);
  }

  async whenIdle(deadline: number): Promise<void> {
    if (await until(() => !this.doing, deadline - Date.now(), 25)) return;
    throw rejected('editor_busy', `${this.doing}. Nothing was changed. Ask the user to finish, then try again.`);
  }

  /** All that one task of the app's changes is one step. */
  private pauseSoon(): void {
    if (this.isPausePending) return;
    this.isPausePending = true;
    queueMicrotask(() => {
      this.isPausePending = false;
      this.pause();
    });
  }

  private pause(): void {
    if (this.isPointerDown || this.canvas._activeObject?.isEditing || this.isLoading || this.editor.isBusy?.()) return;
    this.hasRendered = false;
    this.listener.onPause();
  }
}

/** Nearest first, through shadow roots. */
export function ancestorsOf(node: Node): Node[] {
  const parent = node instanceof ShadowRoot ? node.host : node.parentNode;
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}
