import { fail } from '../protocol/errors';
import { randomId } from '../protocol/handshake';
import type { Database } from './database';
import type { Pictures, StoredPicture } from './pictures';

export interface Project {
  projectId: string;
  title: string;
  origin: string;
  locked: number;
  /** The current revision's. */
  fileKey: string;
  createdAt: number;
  updatedAt: number;
}

/** How a revision came about. A `result` is a paid engine's output that never reached the canvas. */
export interface RevisionRecord {
  kind: 'original' | 'edit' | 'export' | 'result';
  agent?: string;
  operation?: string;
  engine?: string;
  /** With any prompt already redacted. */
  arguments?: object;
  /** Ties an edit to the `result` that held its paid output until then. */
  editId?: string;
}

export interface Revision extends Pick<StoredPicture, 'hash' | 'width' | 'height' | 'bytes'> {
  /** Random, so it also serves as the secret in the asset URL. */
  fileKey: string;
  projectId: string;
  /** Counts from 1 and is never reused. A `result` has none. */
  revision: number | null;
  kind: RevisionRecord['kind'];
}

export class Projects {
  constructor(
    private readonly database: Database,
    private readonly pictures: Pictures,
  ) {}

  get(projectId: string): Project | undefined {
    return this.database.get<Project>('SELECT * FROM projects WHERE projectId = ?', projectId);
  }

  revision(fileKey: string): Revision | undefined {
    return this.database.get<Revision>('SELECT * FROM revisions WHERE fileKey = ?', fileKey);
  }

  /** For work that began on a project, which the user may have deleted since. */
  checkExists(projectId: string): void {
    if (!this.get(projectId)) {
      throw fail('write_denied', 'The user has just deleted this project. Ask them whether to go on.');
    }
  }

  /** The write check. `bytes` is the room that the caller is about to need. */
  checkWritable(projectId: string | undefined, bytes = 0): void {
    if (projectId && this.get(projectId)?.locked) {
      throw fail('write_denied', 'The user has locked this project. They can unlock it in File Center.');
    }
    this.pictures.checkRoom(bytes);
  }

  /** The ID of the project that holds these very pixels, or of a new one with them as its original. */
  continueOrStart(picture: StoredPicture, title: string, origin: string): string {
    const known = this.database.get<Revision>(
      "SELECT projectId FROM revisions WHERE hash = ? AND kind != 'result' ORDER BY createdAt DESC LIMIT 1",
      picture.hash,
    );
    if (known) return known.projectId;
    const [projectId, now] = [randomId(), Date.now()];
    return this.database.transaction(() => {
      this.database.run(
        'INSERT INTO projects (projectId, title, origin, createdAt, updatedAt) VALUES (?, ?, ?, ?, ?)',
        ...[projectId, title, origin, now, now],
      );
      return this.addRevision(projectId, picture, { kind: 'original' }).projectId;
    });
  }

  /** Call it within `Sweeper.storing`. Any revision but a `result` becomes the current one. */
  addRevision(projectId: string, { hash, width, height, bytes }: StoredPicture, record: RevisionRecord): Revision {
    const [fileKey, now] = [randomId(), Date.now()];
    const { kind, agent = null, operation = null, engine = null, editId = null } = record;
    return this.database.transaction(() => {
      this.checkExists(projectId);
      this.database.run('UPDATE projects SET updatedAt = ? WHERE projectId = ?', now, projectId);
      if (kind !== 'result') {
        this.database.run(
          'UPDATE projects SET lastRevision = lastRevision + 1, fileKey = ? WHERE projectId = ?',
          ...[fileKey, projectId],
        );
        this.database.run("DELETE FROM revisions WHERE kind = 'result' AND editId = ?", editId);
      }
      this.database.run(
        `INSERT INTO revisions SELECT ?, projectId, iif(fileKey = ?, lastRevision, NULL), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?
         FROM projects WHERE projectId = ?`,
        ...[fileKey, fileKey, kind, hash, width, height, bytes, agent, operation, engine],
        ...[record.arguments ? JSON.stringify(record.arguments) : null, editId, now, projectId],
      );
      return this.revision(fileKey)!;
    });
  }
}
