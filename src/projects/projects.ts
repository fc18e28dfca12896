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
}

export interface Revision extends Pick<StoredPicture, 'hash' | 'width' | 'height' | 'bytes'> {
  /** Random, so it also serves as the secret in the asset URL. */
  fileKey: string;
  projectId: string;
  revision: number;
}

export class Projects {
  /** Called after each change, with the project's ID. */
  readonly listeners = new Set<(projectId: string) => void>();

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

  addRevision(projectId: string, { hash, width, height, bytes }: StoredPicture, record: RevisionRecord): Revision {
    const [fileKey, now] = [randomId(), Date.now()];
    const { kind, agent = null, operation = null, engine = null } = record;
    const revision = this.database.transaction(() => {
      this.database.run(
        'UPDATE projects SET lastRevision = lastRevision + 1, updatedAt = ?, fileKey = coalesce(?, fileKey) WHERE projectId = ?',
        ...[now, kind === 'result' ? null : fileKey, projectId],
      );
      this.database.run(
        'INSERT INTO revisions SELECT ?, projectId, lastRevision, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM projects WHERE projectId = ?',
        ...[fileKey, kind, hash, width, height, bytes, agent, operation, engine],
        ...[record.arguments ? JSON.stringify(record.arguments) : null, now, projectId],
      );
      return this.revision(fileKey);
    });
    if (!revision) throw fail('write_denied', 'The user has deleted this project.');
    for (const listener of this.listeners) listener(projectId);
    return revision;
  }
}
