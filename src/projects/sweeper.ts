import { rmSync } from 'node:fs';
import type { Database } from './database';
import type { StoredPicture } from './pictures';

/**
 * Removes the files of deleted revisions.
 * - Deleting a revision notes its hash in `discarded`, in the same transaction, so a crash only delays the removal.
 * - A file that is merely unknown to the index is never removed: a lost index must not cost the pictures.
 * - Nothing is removed while a picture is being stored, since that may reuse or rewrite a file before it has its row.
 */
export class Sweeper {
  private writers = 0;
  /** Pictures that were written, and then got no row. */
  private readonly strays = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly folders: { pathOf(hash: string): string }[],
  ) {}

  isUsed(hash: string): boolean {
    return this.database.get('SELECT 1 FROM revisions WHERE hash = ? LIMIT 1', hash) !== undefined;
  }

  async storing<T>(write: () => Promise<StoredPicture>, addRow: (picture: StoredPicture) => T): Promise<T> {
    let picture: StoredPicture | undefined;
    this.writers++;
    try {
      picture = await write();
      return addRow(picture);
    } catch (error) {
      if (picture) this.strays.add(picture.hash);
      throw error;
    } finally {
      this.writers--;
      this.sweep();
    }
  }

  /** What cannot be removed now is tried again by the next sweep. */
  sweep(): void {
    if (this.writers > 0) return;
    try {
      const discarded = this.database.all<{ hash: string }>('SELECT hash FROM discarded').map(({ hash }) => hash);
      for (const hash of this.strays) if (this.release(hash)) this.strays.delete(hash);
      const released = discarded.filter((hash) => this.release(hash));
      if (released.length === 0) return;
      this.database.run(
        'DELETE FROM discarded WHERE hash IN (SELECT value FROM json_each(?))',
        JSON.stringify(released),
      );
    } catch (error) {
      console.error(error);
    }
  }

  /** False when a file stays that should go, as when a viewer on Windows holds it open. */
  private release(hash: string): boolean {
    if (this.isUsed(hash)) return true;
    try {
      for (const folder of this.folders) rmSync(folder.pathOf(hash), { force: true });
      return true;
    } catch (error) {
      console.error(error);
      return false;
    }
  }
}
