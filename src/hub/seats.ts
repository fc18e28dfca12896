import { readFileSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { ifPossible } from '../projects/store';

const seatsFile = z.array(z.tuple([z.string(), z.object({ pid: z.int().min(1), since: z.number() })]));
type Seat = z.infer<typeof seatsFile>[number][1];

/** Longer than a live agent takes to find a new hub. After it, a matching pid is some other program's. */
const RETURN_MS = 30_000;

function isRunning({ pid, since }: Seat): boolean {
  try {
    return since > Date.now() - uptime() * 1000 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * Which process each agent is. A new hub keeps the IDs of agents that have not reconnected yet, since a newcomer of the
 * same name and folder would otherwise get their grants.
 */
export class Seats {
  private readonly path: string;
  private readonly startedAt = Date.now();
  private readonly awaited: Map<string, Seat>;
  private seats: Map<string, Seat>;

  constructor(home: string) {
    this.path = join(home, 'agents.json');
    this.seats = new Map(this.read());
    this.awaited = new Map(this.seats);
  }

  /** Whether another process than `pid` is expected back under this ID. */
  isKept(agentId: string, pid: number): boolean {
    const seat = this.awaited.get(agentId);
    return !!seat && seat.pid !== pid && Date.now() - this.startedAt < RETURN_MS && isRunning(seat);
  }

  take(agentId: string, pid: number): void {
    this.awaited.delete(agentId);
    this.seats = new Map([...this.seats].filter(([, seat]) => isRunning(seat)));
    this.seats.set(agentId, { pid, since: Date.now() });
    // Not synced: a power cut ends the agents too.
    ifPossible(() => writeFileSync(this.path, JSON.stringify([...this.seats])));
  }

  private read(): [string, Seat][] {
    try {
      return seatsFile.parse(JSON.parse(readFileSync(this.path, 'utf8')));
    } catch {
      return [];
    }
  }
}
