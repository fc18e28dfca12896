import type { Cost } from '../engines/hooks';
import type { EngineRun, EngineTotal, Listing } from '../protocol/file-center';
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

type RunRow = Omit<EngineRun, 'costs' | 'succeeded'> & { costs: string; succeeded: number };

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

  runs(limit: number): Listing<EngineRun> {
    const rows = this.database.all<RunRow>(
      'SELECT usage.*, title FROM usage LEFT JOIN projects USING (projectId) ORDER BY usage.createdAt DESC LIMIT ?',
      limit,
    );
    const items = rows.map((row) => ({ ...row, costs: JSON.parse(row.costs), succeeded: row.succeeded === 1 }));
    return { items, total: this.database.count('usage') };
  }

  totals(): EngineTotal[] {
    const costs = this.database.all<Cost & { engine: string }>(
      `SELECT engine, value ->> 'unit' AS unit, total(value ->> 'amount') AS amount
       FROM usage, json_each(costs) GROUP BY engine, unit`,
    );
    const totals = this.database.all<Omit<EngineTotal, 'costs'>>(
      `SELECT engine, count(*) AS runs, sum(NOT succeeded) AS failures, sum(milliseconds) AS milliseconds
       FROM usage GROUP BY engine ORDER BY runs DESC`,
    );
    return totals.map((total) => ({
      ...total,
      costs: costs.filter(({ engine }) => engine === total.engine).map(({ amount, unit }) => ({ amount, unit })),
    }));
  }
}
