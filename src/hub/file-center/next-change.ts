import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { modelsFolder, servicesFolder } from '../../engines/folders';
import type { Hub } from '../context';

/** It also spaces out the page's reloads while an agent works fast. */
const LOOK_MS = 200;
const MOST_WAIT_MS = 25_000;

/** Differs whenever something that File Center shows does. Engines are also changed by other processes. */
function stampOf({ home, store, sessions, browsers }: Hub): string {
  const state = [
    store.database.rowsChanged,
    browsers.count,
    sessions.all.map(({ entry, runningEdit }) => [entry.sessionId, runningEdit]),
    [servicesFolder(home), modelsFolder(home)].map((folder) => statSync(folder, { throwIfNoEntry: false })?.mtimeMs),
  ];
  return createHash('sha256').update(JSON.stringify(state)).digest('hex');
}

/** Looking costs microseconds, happens only while a page waits, and leaves no change that forgets to announce itself. */
export async function nextChange(hub: Hub, seen: string | undefined, signal: AbortSignal): Promise<string> {
  if (seen === undefined) return stampOf(hub);
  for (const end = Date.now() + MOST_WAIT_MS; ;) {
    await sleep(LOOK_MS, undefined, { signal });
    const stamp = stampOf(hub);
    if (stamp !== seen || Date.now() > end) return stamp;
  }
}
