import { fail, failureOf, type Failure } from '../../protocol/errors';
import type { ToolArguments } from '../../protocol/tools';
import { settleChanges } from '../changes';
import type { Hub } from '../context';
import { inTurn, type Call } from './call';

/** What the hub knows of a change, without asking the page. One that was never journalled has not reached it. */
export function appliedOf({ store, edits }: Hub, editId: string, agentId: string): Failure['applied'] {
  const change = store.journal.get(editId);
  if (change?.agentId !== agentId) return edits.mayStillApply(editId, agentId) && 'unknown';
  return change.state === 'open' ? store.journal.made.has(editId) || 'unknown' : change.state === 'applied';
}

export async function waitEdit(call: Call, { editId }: ToolArguments<'wait_edit'>): Promise<object> {
  const { hub, session, agent } = call;
  if (hub.edits.has(editId, agent.agentId)) {
    try {
      return await hub.edits.wait(editId, call);
    } catch (error) {
      // This session is live, so "disconnected" would send the agent round in a circle.
      const { applied, code } = failureOf(error);
      if (applied === false && code !== 'disconnected') throw error;
    }
  }
  const isOpen = (): boolean => hub.store.journal.get(editId)?.state === 'open';
  if (isOpen()) await inTurn(call, () => settleChanges(hub, session));
  const applied = appliedOf(hub, editId, agent.agentId);
  if (applied === true && !isOpen()) return hub.store.journal.get(editId)!.reply;
  if (applied) throw fail('not_found', 'That change was sent to another tab, whose session is not open.');
  throw fail('cancelled', 'No change with that editId was applied, and none will be. It is safe to ask again.');
}
