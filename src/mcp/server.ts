import { CLIENT_INFO_META_KEY, Server, type CallToolResult, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../package.json';
import { homePath } from '../home/paths';
import { failureOf, nextAfter, type Failure } from '../protocol/errors';
import { randomId } from '../protocol/handshake';
import { withApplied, type ToolResult } from '../protocol/tool-result';
import type { AgentLink } from './agent-link';
import { INSTRUCTIONS } from './descriptions';
import { toolList } from './tool-list';

/** Loading the hub's client would hold up the answers to a client's first requests, which follow each other closely. */
const JOIN_AFTER_MS = 50;

function success({ json, jpeg }: ToolResult): CallToolResult {
  const text = { type: 'text', text: JSON.stringify(json) } as const;
  if (!jpeg) return { content: [text] };
  return { content: [text, { type: 'image', mimeType: 'image/jpeg', data: jpeg }] };
}

function failed(failure: Failure): CallToolResult {
  return { isError: true, content: [{ type: 'text', text: JSON.stringify({ ...failure, next: nextAfter(failure) }) }] };
}

/** MCP wants a number that always rises, which an engine's own progress need not. */
function progressReporter({ mcpReq }: ServerContext): (fraction: number) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return (fraction) => {
    if (progressToken === undefined) return;
    const message = fraction > 0 ? `Editing: ${Math.round(fraction * 100)}% done` : 'Editing';
    const params = { progressToken, progress: ++progress, message };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}

async function callTool(
  link: Promise<AgentLink>,
  name: string,
  args: Record<string, unknown> | undefined,
  context: ServerContext,
): Promise<CallToolResult> {
  const isWait = name === 'wait_edit';
  const editId = isWait ? String(args?.editId) : randomId();
  let mayHaveRun = isWait;
  try {
    const { peer } = await (await link).connect();
    mayHaveRun = true;
    const caller = { signal: context.mcpReq.signal, report: progressReporter(context) };
    return success(await peer.call('tool', { name, args, editId }, caller));
  } catch (error) {
    // The hub's own failures say whether the change was applied. These words are for when it never answered.
    return failed(
      withApplied(name, failureOf(error), mayHaveRun ? { applied: 'unknown', editId } : { applied: false }),
    );
  }
}

export function serveMcp(agentName: string | undefined): void {
  let link: Promise<AgentLink> | undefined;
  /** Joins the hub, once the agent's name is known. */
  function join(reported: string | undefined): Promise<AgentLink> {
    link ??= import('./agent-link').then(({ AgentLink }) => {
      const agent = new AgentLink(homePath(), agentName ?? reported ?? 'Agent');
      // A failure here is met again, and reported, by the first call.
      agent.connect().catch(() => undefined);
      return agent;
    });
    return link;
  }

  serveStdio(() => {
    const server = new Server(
      { name: 'tabbrush', version },
      { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
    );
    // Newer clients name themselves in each request, and older ones once.
    const joinAs = (context?: ServerContext): Promise<AgentLink> => {
      const envelope = context?.mcpReq.envelope as Record<string, { name?: string }> | undefined;
      return join(envelope?.[CLIENT_INFO_META_KEY]?.name ?? server.getClientVersion()?.name);
    };
    const joinSoon = (context?: ServerContext): void => void setTimeout(joinAs, JOIN_AFTER_MS, context);
    server.oninitialized = joinSoon;
    server.setRequestHandler('tools/list', (_, context) => {
      joinSoon(context);
      return { tools: toolList() };
    });
    server.setRequestHandler('tools/call', ({ params }, context) => {
      return callTool(joinAs(context), params.name, params.arguments, context);
    });
    return server;
  });
  if (agentName) process.stdin.once('data', () => setTimeout(join, JOIN_AFTER_MS, agentName));
  process.stdin.once('close', () => process.exit());
}
