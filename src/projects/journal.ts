import type { Database } from './database';
import type { RevisionRecord } from './projects';

export interface Change {
  editId: string;
  grantId: string;
  agentId: string;
  projectId: string;
  /** The revision to store once it is applied. An undo has none. */
  record?: RevisionRecord;
  /** The tool's result, as far as it is known. */
  reply: object;
}

/** `open` until the page has said whether it made the change, and any revision is stored. */
export type ChangeState = 'open' | 'applied' | 'dropped';

type Row = Omit<Change, 'record' | 'reply'> & { state: ChangeState; record: string | null; reply: string };

const KEPT_MS = 7 * 24 * 3600_000;

function changeOf(row: Row): Change & { state: ChangeState } {
  return { ...row, record: row.record ? JSON.parse(row.record) : undefined, reply: JSON.parse(row.reply) };
}

/** Each change to a canvas is written here before the page is told, so that its outcome survives any crash. */
export class Journal {
  /** Open changes that the page is known to have made. This is in memory, since a full disk is what keeps them open. */
  readonly made = new Set<string>();

  constructor(private readonly database: Database) {}

  open({ editId, grantId, agentId, projectId, record, reply }: Change): void {
    this.database.run(
      "INSERT INTO changes VALUES (?, ?, ?, ?, 'open', ?, ?, ?)",
      ...[editId, grantId, agentId, projectId, record ? JSON.stringify(record) : null],
      ...[JSON.stringify(reply), Date.now()],
    );
  }

  close(editId: string, state: ChangeState, reply: object): void {
    this.database.run('UPDATE changes SET state = ?, reply = ? WHERE editId = ?', state, JSON.stringify(reply), editId);
  }

  get(editId: string): (Change & { state: ChangeState }) | undefined {
    return this.database.all<Row>('SELECT * FROM changes WHERE editId = ?', editId).map(changeOf)[0];
  }

  unsettled(grantId: string): Change[] {
    return this.database.all<Row>("SELECT * FROM changes WHERE grantId = ? AND state = 'open'", grantId).map(changeOf);
  }

  /** Of a deleted project or revision, keeps only each change's outcome, which its agent may still ask for. */
  forget(projectId: string, fileKey: string | null = null): void {
    this.database.run(
      `UPDATE changes SET record = NULL, reply = json_remove(reply, '$.above', '$.revision', '$.fileKey')
       WHERE projectId = ? AND (? ISNULL OR reply ->> 'fileKey' = ?)`,
      ...[projectId, fileKey, fileKey],
    );
  }

  prune(): void {
    this.database.run('DELETE FROM changes WHERE createdAt < ?', Date.now() - KEPT_MS);
  }
}
