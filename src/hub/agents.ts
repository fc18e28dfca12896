import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { fail } from '../protocol/errors';
import type { Registration } from '../protocol/hub';
import { LIMITS } from '../protocol/limits';
import type { AgentInfo } from '../protocol/popup';
import type { Seats } from './seats';

const NAME_LENGTH = 60;

export class Agent {
  private second = 0;
  private calls = 0;

  constructor(
    readonly info: AgentInfo,
    readonly slot: number,
  ) {}

  countCall(): void {
    const second = Math.floor(Date.now() / 1000);
    this.calls = second === this.second ? this.calls + 1 : 1;
    this.second = second;
    if (this.calls > LIMITS.callsPerSecond) {
      throw fail('rate_limited', `More than ${LIMITS.callsPerSecond} calls in one second. Slow down.`);
    }
  }
}

/** The live MCP clients. An agent's ID follows from its name, folder and slot, so it keeps its grants over a restart. */
export class Agents {
  private readonly live = new Map<string, Agent>();

  constructor(
    private readonly seats: Seats,
    private readonly changed: () => void,
  ) {}

  get list(): AgentInfo[] {
    return [...this.live.values()].map(({ info }) => info);
  }

  /** The agent is listed until `gone` aborts. */
  register({ name: reported, folder, slot: wanted, pid }: Registration, gone: AbortSignal): Agent {
    // Control and direction marks could make one agent's button look like another's.
    const name = reported.replace(/\p{C}/gu, '').trim().slice(0, NAME_LENGTH) || 'Agent';
    const idOf = (slot: number): string =>
      createHash('sha256')
        .update(JSON.stringify([name, folder, slot]))
        .digest('hex');
    const isTaken = (slot: number): boolean => this.live.has(idOf(slot)) || this.seats.isKept(idOf(slot), pid);
    let slot = wanted && !isTaken(wanted) ? wanted : 1;
    while (isTaken(slot)) slot++;
    const agentId = idOf(slot);
    const agent = new Agent({ agentId, name: slot > 1 ? `${name} (${slot})` : name, folder: basename(folder) }, slot);
    this.live.set(agentId, agent);
    this.seats.take(agentId, pid);
    gone.addEventListener('abort', () => {
      this.live.delete(agentId);
      this.changed();
    });
    this.changed();
    return agent;
  }
}
