import { readFile } from 'node:fs/promises';
import { refuse, restorable } from '../../projects/manage';
import { isSameSize } from '../../protocol/geometry';
import { randomId } from '../../protocol/handshake';
import type { Hub } from '../context';
import { placePixels, type PixelEdit } from '../place-pixels';
import type { Session } from '../session';

export function sessionsOf({ sessions }: Hub, projectId: string): Session[] {
  return sessions.all.filter(({ entry }) => entry.projectId === projectId);
}

/** Lays a revision over a canvas that shares its project, as one step of history and one new revision. */
export async function putBack(hub: Hub, fileKey: string, sessionId?: string): Promise<void> {
  const { projectId, revision, hash, width, height } = restorable(hub.store, fileKey);
  const session = sessionsOf(hub, projectId).findLast(({ entry }) => !sessionId || entry.sessionId === sessionId);
  if (!session) throw refuse('not_shared', 'No tab shares this project.');
  if (session.runningEdit) throw refuse('edit_running', 'An agent is editing that canvas.');

  const edit: PixelEdit = {
    begin: { editId: randomId(), target: 'all', whole: true },
    record: { kind: 'edit', operation: 'restore', arguments: { revision } },
    async compute({ picture }) {
      if (!isSameSize(picture, { width, height })) {
        const sizes = `This revision is ${width} × ${height}, and the canvas is ${picture.width} × ${picture.height}.`;
        throw refuse('size_differs', sizes);
      }
      return readFile(hub.store.pictures.pathOf(hash)).catch(() => {
        throw refuse('file_missing', "This revision's file is missing from the data folder.");
      });
    },
    reply: () => ({}),
  };
  await session.inOrder(() => {
    // It may have been deleted, or its project locked, while earlier commands ran.
    restorable(hub.store, fileKey);
    return session.showing({ action: 'restore' }, () => placePixels(hub, session, edit, session.ended));
  });
}
