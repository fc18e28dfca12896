import { fail } from '../../protocol/errors';
import type { Frame } from '../../protocol/page';
import type { ToolArguments } from '../../protocol/tools';
import { makeChange, prepareProject } from '../changes';
import { refuseDuringEdit } from '../edits';
import { inTurn, spaceOf, type Call } from './call';

export function editObject(call: Call, args: ToolArguments<'edit_object'>): Promise<object> {
  const { hub, session, agent, editId, signal } = call;
  const { objectId, text, color, x, y, scale, angle } = args;
  const changes = { text, color, x, y, scale, angle, delete: args.delete || undefined };
  if (Object.values(changes).every((value) => value === undefined)) {
    throw fail('invalid_arguments', 'Give at least one of text, color, x, y, scale, angle or delete: true.');
  }
  const space = spaceOf(session, args);
  refuseDuringEdit(session);
  return inTurn(call, () =>
    session.showing({ action: 'edit_object' }, async () => {
      await prepareProject(hub, session);
      await session.call('whenIdle', {});
      const record = { kind: 'edit', agent: agent.name, operation: 'edit_object', arguments: changes } as const;
      const commit = async (deadline: number): Promise<{ frame: Frame }> => {
        return { frame: await session.call('editObject', { editId, deadline, objectId, changes, space }) };
      };
      return makeChange(hub, session, { editId, record, reply: { edited: true } }, commit, signal);
    }),
  );
}
