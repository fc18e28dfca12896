import { fail, failureOf, type Failure } from '../../protocol/errors';
import type { ToolArguments } from '../../protocol/tools';
import { settleChanges } from '../changes';
import type { Hub } from '../context';
import { inTurn, type Call } from './call';

/** What the hub knows of a change, without asking the page. One that was never journalled never reached it. */
export function appliedOf({ store }: Hub, editId: string, agentId: string): Failure['applied'] {
  const change = store.journal.get(editId);
  if (change?.agentId !== agentId) return false;
  return change.state === 'open' ? 'unknown' : change.state === 'applied';
}

export async function waitEdit(call: Call, { editId }: ToolArguments<'wait_edit'>): Promise<object> {
  const { hub, session, agent } = call;
  if (hub.edits.has(editId, agent.agentId)) {
    try {
      return await hub.edits.wait(editId, call);
    } catch (error) {
      if (failureOf(error).applied === false) throw error;
    }
  }
  if (appliedOf(hub, editId, agent.agentId) === 'unknown') await inTurn(call, () => settleChanges(hub, session));
  const applied = appliedOf(hub, editId, agent.agentId);
  if (applied === true) return hub.store.journal.get(editId)!.reply;
  if (applied === 'unknown') throw fail('not_found', 'That change was sent to another tab, whose session is not open.');
  throw fail('cancelled', 'No change with that editId was applied, and none will be. It is safe to ask again.');
}
