import { makeChange, prepareProject } from '../changes';
import { refuseDuringEdit } from '../edits';
import { inTurn, type Call } from './call';

export function undo(call: Call): Promise<object> {
  const { hub, session, editId, signal } = call;
  refuseDuringEdit(session);
  return inTurn(call, () =>
    session.showing({ action: 'undo' }, async () => {
      await prepareProject(hub, session);
      await session.call('whenIdle', {});
      const intent = { editId, reply: { undone: true, changed: true, undid: 'unknown' } };
      const commit = async (deadline: number): Promise<{ reply: object }> => {
        return { reply: await session.call('undo', { editId, deadline }) };
      };
      return makeChange(hub, session, intent, commit, signal);
    }),
  );
}
