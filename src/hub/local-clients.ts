import { version } from '../../package.json';
import { fail } from '../protocol/errors';
import type { HandshakeMethods } from '../protocol/handshake';
import type { LocalToHub } from '../protocol/hub';
import type { Handlers } from '../protocol/peer';
import type { Agent } from './agents';
import type { Hub } from './context';
import { fileCenterUrl } from './http';
import { runTool } from './tools/run-tool';

/** What a command or an MCP server on this machine may ask, until `closed` aborts. */
export function localHandlers(hub: Hub, closed: AbortSignal): Handlers<Omit<LocalToHub, keyof HandshakeMethods>> {
  let agent: Agent | undefined;
  return {
    register(registration) {
      agent ??= hub.agents.register(registration, closed);
      return { slot: agent.slot };
    },
    tool(request, caller) {
      if (!agent) throw fail('internal_error', 'An agent must register before it calls a tool.');
      return runTool(hub, agent, request, caller);
    },
    pairingCode: async () => ({ code: await hub.pairing.newCode() }),
    fileCenter: () => ({ url: fileCenterUrl(hub) }),
    status: () => ({
      version,
      pid: process.pid,
      port: hub.port,
      agents: hub.agents.list,
      pairedBrowsers: hub.pairing.count,
      connectedBrowsers: hub.browsers.count,
      sessions: hub.sessions.all.length,
    }),
    stop: () => hub.stop(),
  };
}
