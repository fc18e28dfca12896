// Keeps a copy of the built extension in the data folder. Chrome derives an unpacked extension's ID, and so its stored
// pairing, from its path, and the package's own path changes with each Node.js version or package manager.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureFolder, homePath } from '../home/paths';

export const BROWSERS = ['chrome', 'firefox'] as const;
export type BrowserKind = (typeof BROWSERS)[number];
export type CopyState = 'missing' | 'stale' | 'current';

/** A path in the installed package. This code runs from its dist folder. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export function extensionFolder(browser: BrowserKind): string {
  return join(homePath(), 'extension', browser);
}

function builtFolder(browser: BrowserKind): string {
  const folder = packagePath(`.output/${browser}-mv3`);
  if (existsSync(join(folder, 'manifest.json'))) return folder;
  throw new Error(`The built extension is missing from ${folder}. In a clone, run "npm run build"; else reinstall.`);
}

export function copyState(browser: BrowserKind): CopyState {
  const [built, copy] = [builtFolder(browser), extensionFolder(browser)];
  if (!existsSync(copy)) return 'missing';
  const isCopied = (path: string): boolean => {
    const twin = join(copy, relative(built, path));
    return existsSync(twin) && readFileSync(twin).equals(readFileSync(path));
  };
  const files = readdirSync(built, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.every(({ parentPath, name }) => isCopied(join(parentPath, name))) ? 'current' : 'stale';
}

/** Brings the copy up to date, and says how it was found. */
export function installExtension(browser: BrowserKind): CopyState {
  const found = copyState(browser);
  if (found === 'current') return found;
  const folder = extensionFolder(browser);
  // Copied beside the old one first, so that a full disk leaves the browser a whole extension.
  const staged = `${folder}.new`;
  ensureFolder(dirname(folder));
  rmSync(staged, { recursive: true, force: true });
  cpSync(builtFolder(browser), staged, { recursive: true });
  rmSync(folder, { recursive: true, force: true });
  renameSync(staged, folder);
  return found;
}
