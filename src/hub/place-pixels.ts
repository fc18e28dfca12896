// One edit of pixels, from the mask to the stored revision.
import type { Patch, Picture } from '../engines/picture';
import { pngParts } from '../projects/png-strips';
import type { RevisionRecord } from '../projects/projects';
import type { Mask } from '../protocol/mask';
import type { Frame } from '../protocol/page';
import type { TabArguments } from '../protocol/tab';
import { makeChange, prepareProject } from './changes';
import type { Hub } from './context';
import { encodeResult, pagePicture, type WorkSpace } from './edit-pixels';
import type { Session } from './session';

export interface PixelWork {
  picture: Picture;
  mask: Mask;
  projectId: string;
  /** Stores pixels as they are, so that they reach File Center whatever happens next. */
  keep(patches: Patch[], mask: Mask): Promise<void>;
}

export interface PixelEdit {
  begin: TabArguments<'beginEdit'>;
  record: RevisionRecord;
  compute(work: PixelWork): Promise<Patch[]>;
  reply(space: WorkSpace): object;
}

/** Call it in the session's order. */
export async function placePixels(hub: Hub, session: Session, edit: PixelEdit, signal: AbortSignal): Promise<object> {
  const { begin, record } = edit;
  const { editId } = begin;
  const { projects, pictures } = hub.store;
  const projectId = await prepareProject(hub, session);
  try {
    const space = await session.call('beginEdit', begin);
    const picture = pagePicture(session, editId, space);
    const keep = async (patches: Patch[], mask: Mask): Promise<void> => {
      const { rect, strips } = await encodeResult(patches, { ...space, mask, output: 'patch' }, picture);
      projects.addRevision(projectId, await pictures.write(rect, strips), { ...record, kind: 'result' });
    };
    const patches = await edit.compute({ picture, mask: space.mask, projectId, keep });
    signal.throwIfAborted();
    const { rect, strips } = await encodeResult(patches, space, picture);
    await session.call('stageEdit', { editId, rect, blob: Buffer.concat(pngParts(rect, strips)) });
    const commit = async (deadline: number): Promise<{ frame: Frame }> => {
      return { frame: await session.call('commitEdit', { editId, deadline }) };
    };
    return await makeChange(hub, session, { editId, record, reply: edit.reply(space) }, commit, signal);
  } finally {
    // Frees the page's copy. A frozen page must not hold up the answer.
    session.call('endEdit', { editId }).catch(() => undefined);
  }
}
