import { fail, failureOf, TabBrushError } from '../../protocol/errors';
import type { LocalToHub } from '../../protocol/hub';
import type { Caller } from '../../protocol/peer';
import { withApplied, type ToolResult } from '../../protocol/tool-result';
import { toolArguments, type ToolArguments, type ToolName } from '../../protocol/tools';
import type { Agent } from '../agents';
import type { Hub } from '../context';
import { checkWritable } from '../revisions';
import { givenArguments, parseArguments } from './arguments';
import type { Call } from './call';
import { editObject } from './edit-object';
import { exportPicture } from './export';
import { listSessions } from './list-sessions';
import { requestEdit } from './request-edit';
import { selectRegion } from './select-region';
import { undo } from './undo';
import { view } from './view';
import { appliedOf, waitEdit } from './wait-edit';

type SessionTool = Exclude<ToolName, 'list_sessions'>;
type Request = Parameters<LocalToHub['tool']>[0];

const asJson =
  <A>(tool: (call: Call, args: A) => Promise<object>) =>
  async (call: Call, args: A): Promise<ToolResult> => ({ json: await tool(call, args) });

const tools: { [T in SessionTool]: (call: Call, args: ToolArguments<T>) => Promise<ToolResult> } = {
  select_region: asJson(selectRegion),
  request_edit: asJson(requestEdit),
  undo: asJson(undo),
  export: asJson(exportPicture),
  view,
  wait_edit: asJson(waitEdit),
  edit_object: asJson(editObject),
};

async function dispatch(hub: Hub, agent: Agent, { name, args, editId }: Request, caller: Caller): Promise<ToolResult> {
  agent.countCall();
  if (name === 'list_sessions') return { json: await listSessions(hub, agent.info) };
  if (!Object.hasOwn(tools, name)) {
    throw fail('invalid_arguments', `There is no such tool. Use one of ${Object.keys(toolArguments).join(', ')}.`);
  }
  const given = givenArguments(args);
  if (typeof given.sessionId !== 'string') throw fail('invalid_arguments', 'Give a sessionId from list_sessions.');
  const session = hub.sessions.resolve(given.sessionId, agent.info.agentId);
  // An agent may always learn how its edit went.
  if (name !== 'wait_edit') checkWritable(hub, session);
  const tool = name as SessionTool;
  return tools[tool]({ ...caller, hub, agent: agent.info, session, editId }, parseArguments(tool, given) as never);
}

export async function runTool(hub: Hub, agent: Agent, request: Request, caller: Caller): Promise<ToolResult> {
  try {
    return await dispatch(hub, agent, request, caller);
  } catch (error) {
    const asked = request.name === 'wait_edit' && String(givenArguments(request.args).editId);
    const applied = asked && appliedOf(hub, asked, agent.info.agentId);
    throw new TabBrushError(withApplied(request.name, failureOf(error), { applied: applied || false }));
  }
}
