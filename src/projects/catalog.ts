// What File Center lists.
import type { Listing, ProjectInfo, RevisionInfo } from '../protocol/file-center';
import type { Database } from './database';

export type ProjectSummary = Omit<ProjectInfo, 'sharedIn'>;

type ProjectRow = Omit<ProjectSummary, 'locked'> & { locked: number };
type RevisionRow = Omit<RevisionInfo, 'arguments'> & { arguments: string | null };

const PROJECT_COLUMNS = `projectId, title, origin, locked, fileKey, updatedAt,
  (SELECT count(revision) FROM revisions WHERE projectId = projects.projectId) AS revisions`;

/** A GLOB pattern for text that holds `word` in any case. LIKE would ignore the case of ASCII letters alone. */
function holding(word: string): string {
  const parts = [...word].map((character) => {
    const cases = new Set([character, character.toLowerCase(), character.toUpperCase()]);
    const letters = [...cases].filter((form) => [...form].length === 1);
    return letters.length > 1 || '*?['.includes(character) ? `[${letters.join('')}]` : character;
  });
  return `*${parts.join('')}*`;
}

export class Catalog {
  constructor(private readonly database: Database) {}

  /** The projects that have every word of `search` in their title or their site. */
  search(search: string, limit: number): Listing<ProjectSummary> {
    const patterns = JSON.stringify(search.split(/\s+/).filter(Boolean).map(holding));
    const found = "NOT EXISTS (SELECT 1 FROM json_each(?) WHERE title || ' ' || origin NOT GLOB value)";
    return {
      items: this.projects(`${found} ORDER BY updatedAt DESC, rowid DESC LIMIT ?`, patterns, limit),
      total: this.database.count(`projects WHERE ${found}`, patterns),
    };
  }

  project(projectId: string): ProjectSummary | undefined {
    return this.projects('projectId = ?', projectId)[0];
  }

  /** The results of `runningEdits` are left out, since they are about to be applied. */
  timeline(projectId: string, limit: number, runningEdits: string[]): Listing<RevisionInfo> {
    const shown = "projectId = ? AND NOT (kind = 'result' AND editId IN (SELECT value FROM json_each(?)))";
    const values = [projectId, JSON.stringify(runningEdits)];
    return {
      items: this.revisions(`${shown} ORDER BY rowid DESC LIMIT ?`, ...values, limit),
      total: this.database.count(`revisions WHERE ${shown}`, ...values),
    };
  }

  ends({ projectId, fileKey }: ProjectSummary): { current: RevisionInfo; first: RevisionInfo } {
    return {
      current: this.revisions('fileKey = ?', fileKey)[0],
      first: this.revisions('projectId = ? AND revision NOTNULL ORDER BY revision LIMIT 1', projectId)[0],
    };
  }

  /** The size of the picture files, and how much more it would be with a file for each revision. */
  pictureBytes(): { pictures: number; saved: number } {
    return this.database.get(
      `SELECT total(once) AS pictures, total(every - once) AS saved
       FROM (SELECT max(bytes) AS once, sum(bytes) AS every FROM revisions GROUP BY hash)`,
    )!;
  }

  private projects(where: string, ...values: (string | number)[]): ProjectSummary[] {
    const rows = this.database.all<ProjectRow>(`SELECT ${PROJECT_COLUMNS} FROM projects WHERE ${where}`, ...values);
    return rows.map((row) => ({ ...row, locked: row.locked === 1 }));
  }

  private revisions(where: string, ...values: (string | number)[]): RevisionInfo[] {
    const rows = this.database.all<RevisionRow>(
      `SELECT fileKey, revision, kind, hash, width, height, bytes, agent, operation, engine, arguments, createdAt
       FROM revisions WHERE ${where}`,
      ...values,
    );
    return rows.map((row) => ({ ...row, arguments: JSON.parse(row.arguments ?? '{}') }));
  }
}
