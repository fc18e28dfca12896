// The one history that the user and the agent share. It is the editor's wherever that can be joined. The timeline
// runs beside it either way: it says whose step an undo took, checks the editor's work, and stands in for it.
import type { PageResult, PageState } from '../../protocol/page';
import type { ObjectIds } from '../document/object-ids';
import type { Picture } from '../document/picture';
import type { Scene } from '../document/scene';
import type { Editor, Step } from '../editors/editor';
import { appListens } from '../fabric/events';
import type { FabricCanvas } from '../fabric/types';
import { sleep } from '../wait';
import { CHANGE_EVENTS, Recorder } from './recorder';
import { hasSameLayout, isSameSnapshot, restoreSnapshot, takeSnapshot, wasReloaded, type Snapshot } from './snapshot';
import { Timeline } from './timeline';
import { findUndoButton, requestUndo } from './undo-controls';

export interface HistoryHost {
  canvas: FabricCanvas;
  editor: Editor;
  ids: ObjectIds;
  picture: Picture;
  scene(): Scene;
  whenLoaded(): Promise<unknown>;
}

const FLOOR = { changed: false, undid: 'unknown' } as const;
/** Editors that save twice for one change need more than one undo to show any. */
const MOST_TRIES = 4;
const ECHO_MS = 1000;

const LARGE_CANVAS_PIXELS = 6e6;
const HEAD_START_MS = 25;

/** Drawing a large canvas takes long, so the revision's pixels leave first and the hub stores them meanwhile. */
function showChange(canvas: FabricCanvas): void {
  const { width, height } = canvas.lowerCanvasEl;
  if (width * height < LARGE_CANVAS_PIXELS) canvas.renderAll();
  else void sleep(HEAD_START_MS).then(() => canvas.upperCanvasEl?.isConnected && canvas.renderAll());
}

export class History {
  /** While true, the document is between two states. */
  isWorking = false;
  private timeline: Timeline;
  private readonly recorder: Recorder;
  /** Whether an unknown editor's undo works. Unknown until there is evidence. */
  private undoWorks?: boolean;
  private echoUntil = 0;
  private wasSeenToWork?: boolean;

  constructor(private readonly host: HistoryHost) {
    this.timeline = new Timeline(takeSnapshot(host.scene(), host.ids));
    this.recorder = new Recorder(host.canvas);
    this.undoWorks = this.wasSeenToWork = host.editor.undoesByKey;
  }

  get state(): Pick<PageState, 'history' | 'canUndo' | 'canRedo'> {
    const { timeline, isEditors } = this;
    if (isEditors) return { history: 'editor', canUndo: false, canRedo: false };
    return { history: 'bridge', canUndo: !!timeline.at(-1), canRedo: !!timeline.at(1) };
  }

  /** Settles once the editor has had its chance to save the last step. */
  get settled(): Promise<unknown> {
    return this.recorder.settled;
  }

  private get isEditors(): boolean {
    return !!this.host.editor.history || (!!this.undoWorks && this.recorder.records !== false);
  }

  /** Makes the present the floor, so that undo never brings another picture back. */
  restart(): void {
    this.timeline = new Timeline(this.take());
  }

  /** Notes what the user has changed. */
  checkpoint(): void {
    if (this.isWorking) return;
    const snapshot = this.take();
    if (!this.absorbEcho(snapshot)) this.timeline.observe(snapshot, this.isEditors);
  }

  /** Applies the step before it returns. */
  async commit(step: Step): Promise<void> {
    const { canvas, editor } = this.host;
    this.checkpoint();
    await this.work(async () => {
      const saving = editor.history ? editor.history.commit(step) : this.recorder.commit(step);
      showChange(canvas);
      this.timeline.push({ snapshot: this.take(), by: 'agent' });
      await saving;
    });
    if (editor.history) return;
    this.expectEcho();
    const moment = this.timeline.now;
    void this.recorder.settled.then((saved) => {
      moment.unrecorded = !saved;
      // A save alone may be an autosave. With an Undo button beside the canvas, it is a history.
      if (saved && this.recorder.savesAll && this.undoWorks === undefined && findUndoButton(canvas))
        this.undoWorks = true;
    });
  }

  async undo(): Promise<PageResult<'undo'>> {
    const { canvas, editor } = this.host;
    this.checkpoint();
    return this.work(async () => {
      const { now } = this.timeline;
      const mayHaveUndo =
        this.undoWorks ?? (appListens(canvas, [...CHANGE_EVENTS, 'mouse:up']) || !!findUndoButton(canvas));
      if (editor.history || (mayHaveUndo && !now.unrecorded)) {
        const result = await this.undoInEditor();
        if (result) return result;
        if (editor.history || this.wasSeenToWork) {
          // The editor's floor is the floor, unless its history has lost an edit of the agent's.
          if (now.by === 'user' || (editor.history && !editor.history.reloads)) return FLOOR;
        } else if (this.timeline.at(-1)) this.undoWorks = false;
        else if (now.by === 'user') return FLOOR;
      }
      return this.travel(-1) ? { changed: true, undid: now.by } : FLOOR;
    });
  }

  redo(): Promise<PageResult<'redo'>> {
    this.checkpoint();
    return this.work(async () => ({ changed: !this.isEditors && this.travel(1) }));
  }

  /** Gives nothing when the editor had nothing to undo, or did not answer. */
  private async undoInEditor(): Promise<PageResult<'undo'> | undefined> {
    const { canvas, editor, picture } = this.host;
    const { timeline } = this;
    const { snapshot: before, by } = timeline.now;
    const undid = timeline.at(-1) ? by : 'unknown';
    const replacement = editor.history?.pictureBefore?.();
    if (replacement === null || (replacement && !picture.includes(canvas, replacement))) return FLOOR;

    const isExact = !!editor.history && !editor.history.reloads;
    const hadPicture = !picture.isUnloaded(this.host.scene());
    let after = before;
    for (let tries = 0; isSameSnapshot(before, after); tries++) {
      if (tries === MOST_TRIES || !(await this.askEditor(after))) {
        if (after !== before) this.mend(before);
        return undefined;
      }
      await this.host.whenLoaded();
      after = this.take();
      // A step that shows nowhere, such as a lock, is a step all the same.
      if (isExact && isSameSnapshot(before, after)) return { changed: true, undid: 'user' };
    }
    this.undoWorks = this.wasSeenToWork = true;
    if (hadPicture && picture.isUnloaded(this.host.scene())) {
      this.mend(before);
      return FLOOR;
    }
    const steps = timeline.stepsBackTo(after) ?? 1;
    const tookAgents = Array.from({ length: steps }, (_, back) => timeline.at(-back)?.by).includes('agent');
    const previous = timeline.at(-1);
    if (!isExact && previous && (tookAgents || isSameSnapshot(previous.snapshot, after))) {
      timeline.move(-1);
      this.mend(previous.snapshot);
    } else timeline.wentBackTo(after);
    return { changed: true, undid };
  }

  private async askEditor(before: Snapshot): Promise<boolean> {
    const { canvas, editor } = this.host;
    if (!editor.history) {
      return requestUndo(canvas, !!editor.undoesByKey, () => {
        const now = this.take();
        return wasReloaded(before, now) || !isSameSnapshot(before, now);
      });
    }
    if (!editor.history.canUndo()) return false;
    await editor.history.undo();
    return true;
  }

  /** Gives back what the editor's reload rounded, dropped or took too much. It saves again only for the last. */
  private mend(wanted: Snapshot): void {
    const { editor } = this.host;
    const now = this.take();
    const apply = (): unknown => restoreSnapshot(this.host.scene(), now, wanted);
    const target = [...wanted.layers.values()].at(-1)?.object;
    if (!target || now.layers.size >= wanted.layers.size) apply();
    else {
      const step: Step = {
        kind: 'add',
        target,
        apply,
        revert: () => restoreSnapshot(this.host.scene(), this.take(), now),
      };
      void (editor.history ?? this.recorder).commit(step);
    }
    this.timeline.now.snapshot = this.take();
  }

  /** One step along TabBrush's own history. The app hears of it as of any change, so its autosave stays true. */
  private travel(offset: number): boolean {
    const { canvas } = this.host;
    const wanted = this.timeline.at(offset);
    if (!wanted) return false;
    const [target] = restoreSnapshot(this.host.scene(), this.timeline.now.snapshot, wanted.snapshot);
    if (target && !this.isEditors) canvas.fire('object:modified', { target });
    this.expectEcho();
    this.timeline.move(offset);
    wanted.snapshot = this.take();
    return true;
  }

  /** Some editors answer a change by encoding its image anew, a moment later. That is no step of the user's. */
  private expectEcho(): void {
    if (!appListens(this.host.canvas, CHANGE_EVENTS)) return;
    this.echoUntil = Date.now() + ECHO_MS;
    void sleep(ECHO_MS / 2).then(() => this.isWorking || this.absorbEcho(this.take()));
  }

  private absorbEcho(snapshot: Snapshot): boolean {
    const isEcho = Date.now() < this.echoUntil && hasSameLayout(this.timeline.now.snapshot, snapshot);
    if (isEcho) this.timeline.now.snapshot = snapshot;
    return isEcho;
  }

  private take(): Snapshot {
    return takeSnapshot(this.host.scene(), this.host.ids, this.timeline.now.snapshot);
  }

  private async work<T>(action: () => Promise<T>): Promise<T> {
    this.isWorking = true;
    try {
      return await action();
    } finally {
      this.isWorking = false;
    }
  }
}
