import type { Database } from '../projects/database';
import { ifPossible } from '../projects/store';
import type { EndReason } from '../protocol/tab';

export interface SessionEntry {
  sessionId: string;
  browserId: string;
  grantId: string;
  agentId: string;
  pictureId: string;
  projectId: string | null;
  /** A session that has no reason here, and is not live, lost its connection. */
  ended: EndReason | null;
  createdAt: number;
}

const KEPT_MS = 30 * 24 * 3600_000;

/**
 * Remembers sessions past their end and past a restart, so that an old ID gets the right error and a surviving grant
 * finds its project. Memory is the truth and the disk a copy, since a revocation must hold when the disk is full.
 */
export class SessionLog {
  private readonly entries: Map<string, SessionEntry>;

  constructor(private readonly database: Database) {
    ifPossible(() => database.run('DELETE FROM sessions WHERE createdAt < ?', Date.now() - KEPT_MS));
    const rows = database.all<SessionEntry>('SELECT * FROM sessions ORDER BY createdAt');
    this.entries = new Map(rows.map((entry) => [entry.sessionId, entry]));
  }

  get(sessionId: string): SessionEntry | undefined {
    return this.entries.get(sessionId);
  }

  /** Oldest first. */
  where(test: (entry: SessionEntry) => boolean): SessionEntry[] {
    return [...this.entries.values()].filter(test);
  }

  save(entry: SessionEntry): void {
    const { sessionId, browserId, grantId, agentId, pictureId, projectId, ended, createdAt } = entry;
    this.entries.set(sessionId, entry);
    const values = [sessionId, browserId, grantId, agentId, pictureId, projectId, ended, createdAt];
    ifPossible(() => this.database.run('INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...values));
  }
}
