// Every change to a canvas goes this way, so that it happens at most once, never late, and with a known outcome.
import type { Change } from '../projects/journal';
import type { StoredPicture } from '../projects/pictures';
import { ifPossible } from '../projects/store';
import { failureOf, nextAfter, TabBrushError, type Failure } from '../protocol/errors';
import type { Frame } from '../protocol/page';
import type { Hub } from './context';
import { checkWritable, ensureProject, storeFrame } from './revisions';
import { PAGE_TIMEOUT_MS, type Session } from './session';

/** A change may start until this long before the hub stops waiting for its answer. */
const ANSWER_MARGIN_MS = 2000;
const ASK_AGAIN_MS = 3000;

export type Intent = Pick<Change, 'editId' | 'record' | 'reply'>;

/** Tells the page to make the change. It resolves with the snapshot after it, or with more of the reply. */
type Commit = (deadline: number) => Promise<{ frame?: Frame; reply?: object }>;

function withOutcome(error: unknown, editId: string, applied: Failure['applied']): TabBrushError {
  const { message, ...failure } = failureOf(error);
  const advice = nextAfter({ ...failure, message }) === 'stop' ? '' : ' wait_edit with this editId will tell.';
  const notes = {
    false: '',
    true: ' The change is on the canvas: do not repeat it.',
    unknown: ` It is not known whether the change was made: do not repeat it.${advice}`,
  };
  return new TabBrushError({ ...failure, message: message + notes[`${applied ?? false}`], applied, editId });
}

/** Stores the revision of a change that the page has made, and returns the tool's result. */
async function finish(hub: Hub, session: Session, change: Change, frame?: Frame): Promise<object> {
  const { database, projects, journal } = hub.store;
  const { editId, projectId, record } = change;
  const close = (picture?: StoredPicture): object =>
    database.transaction(() => {
      const stored = record && picture && projects.addRevision(projectId, picture, record);
      const reply = { ...change.reply, ...(stored && { revision: stored.revision, fileKey: stored.fileKey }) };
      journal.close(editId, 'applied', reply);
      return reply;
    });
  journal.made.add(editId);
  const reply = record ? await storeFrame(hub, session, close, frame) : close();
  journal.made.delete(editId);
  return reply;
}

/** Asks the page what became of each change whose outcome was lost. Nothing is replayed or rolled back. */
export async function settleChanges(hub: Hub, session: Session): Promise<void> {
  for (const change of hub.store.journal.unsettled(session.grant.grantId)) {
    // The canvas of another picture is no revision of that change's project.
    const record = change.projectId === session.entry.projectId ? change.record : undefined;
    const { applied } = await session.call('endEdit', { editId: change.editId });
    if (applied) await finish(hub, session, { ...change, record });
    else hub.store.journal.close(change.editId, 'dropped', {});
  }
}

/** Stores the picture as it was shared, and what became of any change that an earlier session left open. */
export function openSession(hub: Hub, session: Session): void {
  const opening = session.inOrder(async () => {
    await ensureProject(hub, session);
    await settleChanges(hub, session);
    return undefined;
  });
  session.opened = opening.catch((error: unknown) => failureOf(error).message);
}

/** What must be true before a command adds to a project. Returns the project's ID. */
export async function prepareProject(hub: Hub, session: Session): Promise<string> {
  await settleChanges(hub, session);
  const projectId = await ensureProject(hub, session);
  checkWritable(hub, session);
  return projectId;
}

/**
 * Call it in the session's order, after `prepareProject`. Until the page is told, `signal` can still cancel it, so any
 * wait for the user comes before.
 */
export async function makeChange(
  hub: Hub,
  session: Session,
  intent: Intent,
  commit: Commit,
  signal: AbortSignal,
): Promise<object> {
  const { editId } = intent;
  const { grantId, agentId } = session.grant;
  signal.throwIfAborted();
  checkWritable(hub, session);
  const change = { ...intent, grantId, agentId, projectId: session.entry.projectId! };
  hub.store.projects.checkExists(change.projectId);
  hub.store.journal.open(change);

  const made = await commit(Date.now() + PAGE_TIMEOUT_MS - ANSWER_MARGIN_MS).catch(async (error: unknown) => {
    const answer = await session.call('endEdit', { editId }, ASK_AGAIN_MS).catch(() => undefined);
    if (answer?.applied) return {} as Awaited<ReturnType<Commit>>;
    if (answer) ifPossible(() => hub.store.journal.close(editId, 'dropped', {}));
    throw withOutcome(error, editId, answer ? false : 'unknown');
  });
  // If this fails the journal keeps the change open, and the revision is stored when it next can be.
  return finish(hub, session, { ...change, reply: { ...change.reply, ...made.reply } }, made.frame).catch(
    (error: unknown) => Promise.reject(withOutcome(error, editId, true)),
  );
}
