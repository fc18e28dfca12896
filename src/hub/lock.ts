import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';

/** SQLite's file lock is released by the OS however this process ends. It is held while the result is referenced. */
export function takeHubLock(home: string): Sqlite.Database | undefined {
  const path = join(home, 'hub.lock');
  const lock = new Sqlite(path, { timeout: 100 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock.close();
    const { code } = error as { code?: string };
    if (code === 'SQLITE_BUSY') return undefined;
    if (code !== 'SQLITE_NOTADB') throw error;
    // Emptied and not replaced, so that hubs which start together still lock the same file.
    truncateSync(path);
    return takeHubLock(home);
  }
}
