import type { Rect, Size } from '../../protocol/geometry';
import { rejected } from '../../protocol/errors';
import type { Caller } from '../../protocol/peer';
import type { AgentInfo } from '../../protocol/popup';
import type { Space } from '../../protocol/tab';
import type { Hub } from '../context';
import { editInProgress, PENDING_AFTER_MS } from '../edits';
import { pageTimeout, type Session } from '../session';

/** One call of a tool on a session. */
export interface Call extends Caller {
  hub: Hub;
  agent: AgentInfo;
  session: Session;
  /** Names the change that this call may make. */
  editId: string;
}

/** Waits for the session's earlier commands, but no longer than a client would. */
export async function inTurn<T>({ session, signal }: Call, work: () => Promise<T>): Promise<T> {
  const patience = new AbortController();
  const giveUp = (): void => patience.abort(session.runningEdit ? editInProgress(session.runningEdit) : pageTimeout());
  const timer = setTimeout(giveUp, PENDING_AFTER_MS);
  signal.addEventListener('abort', () => patience.abort(signal.reason));
  return session.inOrder(work, patience.signal).finally(() => clearTimeout(timer));
}

export function spaceOf(session: Session, args: { space?: 'visible' | 'artboard'; viewId?: string }): Space {
  if (args.viewId === undefined) return args.space ?? 'visible';
  if (args.space) throw rejected('invalid_region', 'Give either space or viewId, not both.');
  const mapping = session.views.get(args.viewId);
  if (!mapping) throw rejected('unknown_view', 'This session has no view with that viewId. Call view for a new one.');
  return mapping;
}

/** A rectangle in 0..1 of `size`. */
export function fractionOf({ x, y, width, height }: Rect, size: Size): Rect {
  const of = (value: number, whole: number): number => Math.round((value / whole) * 1e6) / 1e6;
  return { x: of(x, size.width), y: of(y, size.height), width: of(width, size.width), height: of(height, size.height) };
}

/** How results give a mask's bounds: in 0..1 of the artboard, and in its pixels. */
export function boundsResult({ bounds, artboard }: { bounds: Rect; artboard: Size }): object {
  return { bounds: fractionOf(bounds, artboard), pixelBounds: bounds };
}
