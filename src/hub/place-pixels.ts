// One edit of pixels, from the mask to the stored revision.
import type { Patch, Picture } from '../engines/picture';
import type { RevisionRecord } from '../projects/projects';
import { abortable } from '../protocol/abort';
import { wholeOf } from '../protocol/geometry';
import type { Mask } from '../protocol/mask';
import type { Frame } from '../protocol/page';
import type { TabArguments } from '../protocol/tab';
import { makeChange, prepareProject } from './changes';
import type { Hub } from './context';
import { pagePicture, type WorkSpace } from './edit-pixels';
import { encodePatch, resultFor, type EditResult } from './edit-result';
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
  /** Gives patches, or a finished PNG of all of the work space. */
  compute(work: PixelWork): Promise<Patch[] | Buffer>;
  reply(space: WorkSpace): object;
}

/** Call it in the session's order. */
export async function placePixels(hub: Hub, session: Session, edit: PixelEdit, signal: AbortSignal): Promise<object> {
  const { begin } = edit;
  const { editId } = begin;
  const record = { ...edit.record, editId };
  const { projects, pictures, sweeper } = hub.store;
  const projectId = await prepareProject(hub, session);
  try {
    const space = await session.call('beginEdit', begin);
    const picture = pagePicture(session, editId, space);
    const keep = async (patches: Patch[], mask: Mask): Promise<void> => {
      const { rect, strips } = await encodePatch(patches, mask);
      await sweeper.storing(
        () => pictures.write(rect, strips),
        (stored) => projects.addRevision(projectId, stored, { ...record, kind: 'result' }),
      );
    };
    const result = await abortable(edit.compute({ picture, mask: space.mask, projectId, keep }), signal);
    const { strips, ...staged }: EditResult = Array.isArray(result)
      ? await resultFor(result, space, picture, session.lastSource.stripsOf(space))
      : { rect: wholeOf(space), blob: result };
    session.base?.prepare(space.bounds);
    const { sourceName } = await session.call('stageEdit', { editId, ...staged });
    if (strips) session.lastSource.keep({ ...space, sourceName }, strips);
    const commit = async (deadline: number): Promise<{ frame: Frame }> => {
      return { frame: await session.call('commitEdit', { editId, deadline }) };
    };
    return await makeChange(hub, session, { editId, record, reply: edit.reply(space) }, commit, signal);
  } catch (error) {
    session.base?.release();
    // Frees the page's copy. A frozen page must not hold up the answer.
    session.call('endEdit', { editId }).catch(() => undefined);
    throw error;
  }
}
