import { join } from 'node:path';
import Sqlite from 'libsql';

/** SQLite's file lock is released by the OS however this process ends. It is held while the result is referenced. */
export function takeHubLock(home: string): Sqlite.Database | undefined {
  const lock = new Sqlite(join(home, 'hub.lock'), { timeout: 100 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
