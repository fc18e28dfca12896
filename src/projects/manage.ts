// What the user does to projects. A locked project refuses all of it but unlocking, and none of it needs free space
// beyond the index's own. A project always has a current revision, which is never a `result`.
import { fail, type TabBrushError } from '../protocol/errors';
import type { Refusal } from '../protocol/file-center';
import type { Revision } from './projects';
import { ifPossible, type Store } from './store';

export function refuse(reason: Refusal, message: string): TabBrushError {
  return fail(reason === 'locked' ? 'write_denied' : 'invalid_arguments', message, { reason });
}

export function existing<T>(found: T | undefined): T {
  if (found === undefined) throw refuse('gone', 'That has been deleted.');
  return found;
}

function checkUnlocked({ projects }: Store, projectId: string): void {
  if (existing(projects.get(projectId)).locked) throw refuse('locked', 'This project is locked.');
}

function changeable(store: Store, fileKey: string): Revision {
  const revision = existing(store.projects.revision(fileKey));
  checkUnlocked(store, revision.projectId);
  return revision;
}

/** A revision that may stand for the whole picture. */
export function restorable(store: Store, fileKey: string): Revision {
  const revision = changeable(store, fileKey);
  if (revision.kind === 'result') throw refuse('not_applied', 'That result holds only the area that was edited.');
  return revision;
}

function setCurrent({ database }: Store, { projectId, fileKey }: Revision): void {
  database.run('UPDATE projects SET fileKey = ? WHERE projectId = ?', fileKey, projectId);
}

/** Runs a deletion, and then removes what it leaves on disk. */
function erase({ database, sweeper }: Store, deleteRows: () => void): void {
  database.transaction(deleteRows);
  sweeper.sweep();
  ifPossible(() => database.emptyLog());
}

export function rename(store: Store, projectId: string, title: string): void {
  checkUnlocked(store, projectId);
  store.database.run('UPDATE projects SET title = ? WHERE projectId = ?', title, projectId);
}

export function setLocked({ database, projects }: Store, projectId: string, locked: boolean): void {
  existing(projects.get(projectId));
  database.run('UPDATE projects SET locked = ? WHERE projectId = ?', Number(locked), projectId);
}

export function makeCurrent(store: Store, fileKey: string): void {
  setCurrent(store, restorable(store, fileKey));
}

/** If it was the current one, the newest that remains takes its place. */
export function deleteRevision(store: Store, fileKey: string): void {
  const { database, projects } = store;
  const { projectId } = changeable(store, fileKey);
  const heir = database.get<Revision>(
    'SELECT * FROM revisions WHERE projectId = ? AND revision NOTNULL AND fileKey != ? ORDER BY revision DESC LIMIT 1',
    ...[projectId, fileKey],
  );
  if (!heir) throw refuse('last_revision', "This is the project's only revision. Delete the project instead.");
  erase(store, () => {
    if (projects.get(projectId)!.fileKey === fileKey) setCurrent(store, heir);
    database.run('DELETE FROM revisions WHERE fileKey = ?', fileKey);
    store.journal.forget(projectId, fileKey);
  });
}

export function deleteProject(store: Store, projectId: string): void {
  checkUnlocked(store, projectId);
  erase(store, () => {
    store.database.run('DELETE FROM projects WHERE projectId = ?', projectId);
    store.journal.forget(projectId);
  });
}
