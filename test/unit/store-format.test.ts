import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import { tabbrush } from '../../scripts/stage/agent';
import { Catalog } from '../../src/projects/catalog';
import { MIGRATIONS } from '../../src/projects/schema';
import { openStore } from '../../src/projects/store';
import { readPixels } from '../support/pixels';
import { addShade, temporaryHome, writeShade } from '../support/store';

/** Written by format 1, and never to be written again. Each picture has one value in all of its bytes. */
function firstFormatHome() {
  const home = temporaryHome();
  cpSync(new URL('../fixtures/store-format-1', import.meta.url), home, { recursive: true });
  return home;
}

test('a store of the first format opens whole', async () => {
  const store = openStore(firstFormatHome());
  const catalog = new Catalog(store.database);
  const { items: projects } = catalog.search('', 9);
  expect(projects).toMatchObject([
    { title: '海報', origin: 'https://poster.example', locked: true, revisions: 1 },
    { title: 'Garden', origin: 'https://editor.example', locked: false, revisions: 3 },
  ]);

  const { projectId, fileKey } = projects[1];
  const { items: timeline } = catalog.timeline(projectId, 9, []);
  expect(timeline).toMatchObject([
    { revision: null, kind: 'result', engine: 'openai', arguments: { prompt: '[redacted]' } },
    { revision: 3, kind: 'export', agent: 'Tester' },
    { revision: 2, kind: 'edit', agent: 'Tester', operation: 'blur', engine: 'builtin', fileKey },
    { revision: 1, kind: 'original', width: 6, height: 4 },
  ]);
  const pictures = await Promise.all(timeline.map(({ hash }) => readPixels(store.pictures.pathOf(hash))));
  expect(pictures.map(({ data }) => [...new Set(data)])).toEqual([[30], [20], [20], [10]]);

  expect(store.ledger.totals()).toEqual([
    { engine: 'openai', runs: 1, failures: 0, milliseconds: 900, costs: [{ amount: 1200, unit: 'tokens' }] },
  ]);
  expect(store.journal.unsettled('grant')).toMatchObject([{ editId: 'paid', projectId, record: { kind: 'edit' } }]);
  expect(store.database.all('SELECT * FROM browsers')).toMatchObject([{ browserId: 'browser', key: 'not a secret' }]);
  expect(store.database.all('SELECT * FROM sessions')).toMatchObject([{ projectId, ended: 'revoked' }]);

  expect(store.projects.continueOrStart(await writeShade(store, 10), '', '')).toBe(projectId);
  expect((await addShade(store, projectId, 50)).revision).toBe(4);
});

test('it then has the tables of a new store', () => {
  const tablesOf = (home) => openStore(home).database.all('SELECT name, sql FROM sqlite_schema ORDER BY name');
  expect(tablesOf(firstFormatHome())).toEqual(tablesOf(temporaryHome()));
});

test.each([
  ['was closed', 'PRAGMA wal_checkpoint(TRUNCATE)'],
  ['was cut off by a crash', ''],
])('a newer store that %s is refused, untouched', async (_, ending) => {
  const [written, home] = [firstFormatHome(), temporaryHome()];
  const newer = new Sqlite(join(written, 'index.sqlite'));
  newer.exec(`PRAGMA user_version = ${MIGRATIONS.length + 1}; DELETE FROM revisions; ${ending}`);
  cpSync(written, home, { recursive: true, filter: (path) => !path.endsWith('-shm') });
  newer.close();
  // The -shm file is SQLite's shared memory, which every reader makes anew.
  const contents = () =>
    readdirSync(home, { recursive: true })
      .filter((name) => !name.endsWith('-shm') && statSync(join(home, name)).isFile())
      .map((name) => [name, readFileSync(join(home, name), 'hex')]);
  const before = contents();
  await expect(tabbrush(['files', '--no-open'], { TABBRUSH_HOME: home })).rejects.toThrow(
    /has format \d+.*Update TabBrush/,
  );
  expect(contents().filter(([name]) => !name.startsWith('hub.'))).toEqual(before);
});
