// Between a session's canvas and its project.
import type { StoredPicture } from '../projects/pictures';
import type { Frame } from '../protocol/page';
import { capture } from './capture';
import type { Hub } from './context';
import type { Session } from './session';

/** Stores the given frame, or else a new snapshot. Call it in the session's order. */
export async function storeFrame({ store }: Hub, session: Session, frame?: Frame): Promise<StoredPicture> {
  frame ??= await session.call('snapshot', {});
  session.base = await capture(frame, (args) => session.call('readFrame', args), store.pictures, session.base);
  return session.base.picture;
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
  const projectId = hub.store.projects.continueOrStart(await storeFrame(hub, session), title, origin);
  hub.sessions.setProject(session, projectId);
  return projectId;
}

/** The write check, with room for one more revision. */
export function checkWritable({ store }: Hub, { entry, base }: Session): void {
  store.projects.checkWritable(entry.projectId ?? undefined, base?.picture.bytes);
}
