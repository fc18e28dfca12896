import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import envPaths from 'env-paths';

/** The data folder, which need not exist yet. */
export function homePath(): string {
  return resolve(process.env.TABBRUSH_HOME || envPaths('tabbrush', { suffix: '' }).data);
}

/** Makes a folder that only its owner can enter. */
export function ensureFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}
