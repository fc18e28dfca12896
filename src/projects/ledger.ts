import type { Cost } from '../engines/hooks';
import type { Database } from './database';

export interface Usage {
  editId: string;
  projectId: string;
  agent: string;
  operation: string;
  engine: string;
  milliseconds: number;
  /** As the service reported them. */
  costs: Cost[];
  /** Whether the engine gave a result. */
  succeeded: boolean;
}

/** Each run of an engine. Undoing an edit or deleting its project takes nothing out. */
export class Ledger {
  constructor(private readonly database: Database) {}

  add({ editId, projectId, agent, operation, engine, milliseconds, costs, succeeded }: Usage): void {
    this.database.run(
      'INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[editId, projectId, agent, operation, engine, Math.round(milliseconds)],
      ...[JSON.stringify(costs), Number(succeeded), Date.now()],
    );
  }
}
