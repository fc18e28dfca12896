import Sqlite from 'libsql';
import { fail } from '../protocol/errors';
import { storageError } from './pictures';
import { MIGRATIONS } from './schema';

type Value = string | number | null;

/** The SQLite index. A write has reached the disk when it returns, or fails with `write_denied`. */
export class Database {
  private readonly sqlite: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement<[Value[]]>>();

  constructor(readonly path: string) {
    this.sqlite = new Sqlite(path);
    const [{ user_version: version }] = this.all<{ user_version: number }>('PRAGMA user_version');
    if (version > MIGRATIONS.length) {
      this.sqlite.close();
      throw fail(
        'hub_unavailable',
        `${path} has format ${version}, and this TabBrush reads up to ${MIGRATIONS.length}. Update TabBrush. Nothing was changed.`,
      );
    }
    this.sqlite.exec(
      'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON',
    );
    for (let next = version; next < MIGRATIONS.length; next++) {
      this.transaction(() => this.sqlite.exec(`${MIGRATIONS[next]}; PRAGMA user_version = ${next + 1}`));
    }
  }

  /** Grows with every write. */
  get rowsChanged(): number {
    return this.get<{ rows: number }>('SELECT total_changes() AS rows')!.rows;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepare(sql).all(values) as Row[];
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** `from` is a table, and perhaps a condition. */
  count(from: string, ...values: Value[]): number {
    return this.get<{ count: number }>(`SELECT count(*) AS count FROM ${from}`, ...values)!.count;
  }

  run(sql: string, ...values: Value[]): void {
    try {
      this.prepare(sql).run(values);
    } catch (error) {
      this.statements.delete(sql);
      throw storageError(error);
    }
  }

  /** A transaction inside another joins it. */
  transaction<T>(work: () => T): T {
    if (this.sqlite.inTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK');
    }
  }

  /** Deleted rows are overwritten in the index, but stay readable in its write-ahead log until this. */
  emptyLog(): void {
    this.all('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.sqlite.close();
  }

  private prepare(sql: string): Sqlite.Statement<[Value[]]> {
    if (!this.statements.has(sql)) this.statements.set(sql, this.sqlite.prepare<[Value[]]>(sql));
    return this.statements.get(sql)!;
  }
}
