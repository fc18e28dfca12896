// Between a session's canvas and its project.
import type { StoredPicture } from '../projects/pictures';
import type { Frame } from '../protocol/page';
import { capture } from './capture';
import type { Hub } from './context';
import type { Session } from './session';

/** Stores the given frame, or else a new snapshot, and has `addRow` record it. Call it in the session's order. */
export async function storeFrame<T>(
  { store }: Hub,
  session: Session,
  addRow: (picture: StoredPicture) => T,
  given?: Frame,
): Promise<T> {
  const frame = given ?? (await session.call('snapshot', {}));
  return store.sweeper.storing(async () => {
    const { base } = session;
    const captured = capture(frame, (args) => session.call('readFrame', args), store.pictures, base);
    session.base = await captured.finally(() => base?.release());
    return session.base.picture;
  }, addRow);
}

/** The session's project, if it has one yet and the user has not deleted it since. */
export function projectIdOf({ store }: Hub, { entry: { projectId } }: Session): string | undefined {
  return projectId && store.projects.get(projectId) ? projectId : undefined;
}

/** Keeps the picture as it is now before anything is done to it, unless that was done already. */
export async function ensureProject(hub: Hub, session: Session): Promise<string> {
  const known = projectIdOf(hub, session);
  if (known) return known;
  const { title, origin } = session.grant;
  const projectId = await storeFrame(hub, session, (picture) =>
    hub.store.projects.continueOrStart(picture, title, origin),
  );
  hub.sessions.setProject(session, projectId);
  return projectId;
}

/** The write check, with room for one more revision. */
export function checkWritable({ store }: Hub, { entry, base }: Session): void {
  store.projects.checkWritable(entry.projectId ?? undefined, base?.picture.bytes);
}
