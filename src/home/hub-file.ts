import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

const hubFile = z.object({ port: z.int(), key: z.string() });

/** Where the hub listens, and the key of local commands. Whoever can read the home folder is trusted with both. */
export type HubFile = z.infer<typeof hubFile>;

export function hubFilePath(home: string): string {
  return join(home, 'hub.json');
}

/** A damaged file counts as none, and the next hub writes it anew. */
export function readHubFile(home: string): HubFile | undefined {
  try {
    return hubFile.parse(JSON.parse(readFileSync(hubFilePath(home), 'utf8')));
  } catch {
    return undefined;
  }
}
