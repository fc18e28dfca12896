import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { writePicture } from '../../scripts/stage/store';

export function temporaryHome() {
  const home = mkdtempSync(join(tmpdir(), 'tabbrush-store-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

/** Writes a small picture whose every byte is `shade`. */
export function writeShade(store, shade) {
  return writePicture(store, { width: 6, height: 4, data: new Uint8Array(6 * 4 * 4).fill(shade) });
}

export async function startProject(store, shade, title = 'Title', origin = 'https://editor.example') {
  return store.projects.continueOrStart(await writeShade(store, shade), title, origin);
}

export function addShade(store, projectId, shade, record = { kind: 'edit' }) {
  const addRow = (picture) => store.projects.addRevision(projectId, picture, record);
  return store.sweeper.storing(() => writeShade(store, shade), addRow);
}

/** The hashes that name the files in one of a home's folders. */
export function hashesIn(home, folder = 'pictures') {
  return readdirSync(join(home, folder))
    .map((name) => name.split('.')[0])
    .sort();
}
