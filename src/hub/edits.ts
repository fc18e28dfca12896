import QuickLru from 'quick-lru';
import { within } from '../protocol/abort';
import { fail, failureOf, TabBrushError } from '../protocol/errors';
import type { Caller } from '../protocol/peer';
import type { Session } from './session';

/** Clients commonly give up on a call at 60 s. */
export const PENDING_AFTER_MS = 45_000;
const REPORT_MS = 1000;
const EDITS_KEPT = 100;

export interface EditRun {
  signal: AbortSignal;
  onProgress(fraction: number): void;
}

interface Edit {
  agentId: string;
  cancel: AbortController;
  progress: number;
  result: Promise<object>;
}

export function editInProgress(editId: string): TabBrushError {
  return fail('edit_in_progress', 'An edit is running on this session. Call wait_edit with this editId.', { editId });
}

export function refuseDuringEdit({ runningEdit }: Session): void {
  if (runningEdit) throw editInProgress(runningEdit);
}

/** Edits that are running or lately ended. An edit outlives the call that started it. */
export class Edits {
  private readonly running = new Map<string, Edit>();
  /** The journal still knows the outcome of one that has dropped out of here. */
  private readonly ended = new QuickLru<string, Edit>({ maxSize: EDITS_KEPT });

  has(editId: string, agentId: string): boolean {
    return this.get(editId)?.agentId === agentId;
  }

  mayStillApply(editId: string, agentId: string): boolean {
    return this.has(editId, agentId) && this.running.get(editId)?.cancel.signal.aborted === false;
  }

  start(session: Session, editId: string, work: (run: EditRun) => Promise<object>): void {
    refuseDuringEdit(session);
    session.runningEdit = editId;
    const cancel = new AbortController();
    const stop = (): void => cancel.abort(session.ended.reason);
    session.ended.addEventListener('abort', stop);
    const run = { signal: cancel.signal, onProgress: (fraction: number) => void (edit.progress = fraction) };
    const result = session
      .inOrder(() => work(run), cancel.signal)
      .catch((error: unknown) => {
        const failure = failureOf(error);
        const cause =
          failure.applied === undefined && cancel.signal.aborted ? failureOf(cancel.signal.reason) : failure;
        throw new TabBrushError({ applied: false, ...cause });
      })
      .finally(() => {
        this.running.delete(editId);
        this.ended.set(editId, edit);
        session.runningEdit = undefined;
        session.ended.removeEventListener('abort', stop);
      });
    // Nobody may be waiting when it fails.
    result.catch(() => undefined);
    const edit: Edit = { agentId: session.grant.agentId, cancel, progress: 0, result };
    this.running.set(editId, edit);
  }

  /** The edit's result, or `pending`. A caller who cancels, or goes away while waiting, cancels the edit. */
  async wait(editId: string, { signal, report }: Caller): Promise<object> {
    const edit = this.get(editId)!;
    const cancel = (): void => edit.cancel.abort(fail('cancelled', 'The edit was cancelled. Nothing was applied.'));
    signal.addEventListener('abort', cancel);
    const reports = setInterval(() => report(edit.progress), REPORT_MS);
    try {
      return await within(PENDING_AFTER_MS, edit.result, () => ({ pending: true, editId }));
    } finally {
      clearInterval(reports);
      signal.removeEventListener('abort', cancel);
    }
  }

  private get(editId: string): Edit | undefined {
    return this.running.get(editId) ?? this.ended.get(editId);
  }
}
