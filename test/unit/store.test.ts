import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Catalog } from '../../src/projects/catalog';
import { deleteProject, deleteRevision, makeCurrent, rename, setLocked } from '../../src/projects/manage';
import { openStore } from '../../src/projects/store';
import { failureOf } from '../../src/protocol/errors';
import { addShade, hashesIn, startProject, temporaryHome, writeShade } from '../support/store';

async function setUp() {
  const home = temporaryHome();
  const store = openStore(home);
  const projectId = await startProject(store, 1);
  return { home, store, projectId, catalog: new Catalog(store.database), first: store.projects.get(projectId).fileKey };
}

function refusalOf(change) {
  try {
    change();
  } catch (error) {
    return failureOf(error).reason ?? error;
  }
}

describe('deleting', () => {
  test('after any changes, the files are those of the revisions, and each project has a current one', async () => {
    const kinds = ['start', 'edit', 'result', 'makeCurrent', 'deleteRevision', 'deleteRevision', 'deleteProject'];
    const step = fc.tuple(fc.constantFrom(...kinds), fc.nat(20), fc.nat(4));
    const holds = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 20 }), async (steps) => {
      const { home, store } = await setUp();
      for (const [kind, pick, shade] of steps) {
        const revisions = store.database.all('SELECT * FROM revisions ORDER BY rowid');
        const { projectId, fileKey } = revisions[pick % revisions.length] ?? {};
        if (kind === 'start' || !projectId) await startProject(store, shade);
        else if (kind === 'edit' || kind === 'result') await addShade(store, projectId, shade, { kind });
        else if (kind === 'deleteProject') deleteProject(store, projectId);
        else {
          const refusal = refusalOf(() => ({ makeCurrent, deleteRevision })[kind](store, fileKey));
          expect([undefined, 'last_revision', 'not_applied']).toContain(refusal);
        }
        const used = store.database.all('SELECT DISTINCT hash FROM revisions ORDER BY hash');
        expect(hashesIn(home)).toEqual(used.map(({ hash }) => hash));
        for (const project of store.database.all('SELECT * FROM projects')) {
          const current = store.projects.revision(project.fileKey);
          expect(current).toMatchObject({ projectId: project.projectId, revision: expect.any(Number) });
        }
      }
    });
    await fc.assert(holds, { numRuns: 15 });
  });

  test('the newest revision that remains becomes current, and numbers are not reused', async () => {
    const { store, projectId } = await setUp();
    const second = await addShade(store, projectId, 2);
    deleteRevision(store, (await addShade(store, projectId, 3)).fileKey);
    expect(store.projects.get(projectId).fileKey).toBe(second.fileKey);
    expect((await addShade(store, projectId, 4)).revision).toBe(4);
  });

  test('a file that is written but has no row yet outlasts the deletion of its twin', async () => {
    const { home, store, projectId } = await setUp();
    const [twin, other] = [await addShade(store, projectId, 2), await addShade(store, projectId, 3)];
    const stored = await store.sweeper.storing(
      async () => {
        const picture = await writeShade(store, 2);
        for (const { fileKey } of [twin, other]) deleteRevision(store, fileKey);
        return picture;
      },
      (picture) => store.projects.addRevision(projectId, picture, { kind: 'export' }),
    );
    expect(hashesIn(home)).toContain(stored.hash);
    expect(hashesIn(home)).not.toContain(other.hash);
  });

  test('a picture that was on its way to a deleted project leaves no file', async () => {
    const { home, store, projectId } = await setUp();
    const adding = addShade(store, projectId, 2);
    deleteProject(store, projectId);
    await expect(adding).rejects.toMatchObject({ failure: { code: 'write_denied' } });
    expect(hashesIn(home)).toEqual([]);
  });

  test('a deletion that a crash cut short is finished at the next start', async () => {
    const { home, store, projectId } = await setUp();
    store.database.run('DELETE FROM projects WHERE projectId = ?', projectId);
    expect(hashesIn(home)).toHaveLength(1);
    openStore(home);
    expect(hashesIn(home)).toEqual([]);
  });

  test('losing the index costs no picture', async () => {
    const { home, store } = await setUp();
    store.database.close();
    for (const name of readdirSync(home).filter((name) => name.startsWith('index'))) rmSync(join(home, name));
    const fresh = openStore(home);
    deleteProject(fresh, await startProject(fresh, 9));
    expect(hashesIn(home)).toHaveLength(1);
  });

  test("a deleted project's words are gone from the disk, and its changes' outcomes are not", async () => {
    const { home, store } = await setUp();
    const projectId = await startProject(store, 2, 'Passport of Ada');
    const record = { kind: 'edit', arguments: { text: 'Ada Street 1' } };
    store.journal.open({ editId: 'e', grantId: 'g', agentId: 'a', projectId, record, reply: {} });
    await addShade(store, projectId, 3, record);
    store.journal.close('e', 'applied', { edited: true, above: [{ text: 'Ada' }] });
    const onDisk = () =>
      readdirSync(home).some((name) => name.startsWith('index') && readFileSync(join(home, name)).includes('Ada'));
    expect(onDisk()).toBe(true);
    deleteProject(store, projectId);
    expect(onDisk()).toBe(false);
    expect(store.journal.get('e')).toMatchObject({ state: 'applied', reply: { edited: true } });
  });
});

test('a locked project refuses every change until it is unlocked', async () => {
  const { store, projectId, first } = await setUp();
  await addShade(store, projectId, 2);
  const changes = [
    () => rename(store, projectId, 'New'),
    () => makeCurrent(store, first),
    () => deleteRevision(store, first),
    () => deleteProject(store, projectId),
  ];
  setLocked(store, projectId, true);
  expect(changes.map(refusalOf)).toEqual(changes.map(() => 'locked'));
  setLocked(store, projectId, false);
  expect(changes.map(refusalOf)).toEqual(changes.map(() => undefined));
});

test('a paid result takes no number, and goes with its file once its own edit is stored', async () => {
  const { home, store, projectId, catalog, first } = await setUp();
  const lost = await addShade(store, projectId, 2, { kind: 'result', editId: 'lost' });
  const staged = await addShade(store, projectId, 3, { kind: 'result', editId: 'applied' });
  expect(store.projects.get(projectId).fileKey).toBe(first);
  expect(catalog.timeline(projectId, 9, ['applied']).items.map(({ fileKey }) => fileKey)).toEqual([
    lost.fileKey,
    first,
  ]);
  await addShade(store, projectId, 4, { kind: 'edit', editId: 'applied' });
  expect(catalog.timeline(projectId, 9, []).items.map(({ revision }) => revision)).toEqual([2, null, 1]);
  expect(hashesIn(home)).not.toContain(staged.hash);
});

test('identical pictures are stored once, and counted once', async () => {
  const { home, store, projectId, catalog } = await setUp();
  const { bytes } = await addShade(store, projectId, 1);
  await addShade(store, projectId, 1);
  expect(hashesIn(home)).toHaveLength(1);
  expect(catalog.pictureBytes()).toEqual({ pictures: bytes, saved: 2 * bytes });
});

test('search finds every word as plain text, in any case and script', async () => {
  const { store, projectId, catalog } = await setUp();
  const unit = fc.constantFrom(...'aAéÉдД圖😀%_*?[]^-\\\'" ');
  const finds = fc.property(fc.string({ unit, minLength: 6 }), fc.string({ unit, maxLength: 3 }), (title, search) => {
    rename(store, projectId, title);
    const text = `${title} https://editor.example`.toLowerCase();
    const words = search.toLowerCase().split(' ');
    expect(catalog.search(search, 5).total).toBe(Number(words.every((word) => text.includes(word))));
  });
  fc.assert(finds, { numRuns: 300, examples: [['Été à Paris', 'ÉTÉ']] });
});
