import { expose, transfer } from 'comlink';
import type { Binary } from '../protocol/binary';
import { attempt, fail, type Outcome } from '../protocol/errors';
import type { Frame, PageArguments, PageCall, PageCommand, PageResult } from '../protocol/page';
import { CONNECT_EVENT } from '../protocol/page-link';
import { Attachment } from './attachment';
import { describeObjects, objectMask, requireObject, shownObjects } from './document/object-list';
import type { Scene } from './document/scene';
import { Edits } from './edit/edits';
import { canvasById, probe } from './fabric/find';
import { Previews } from './previews';
import { Snapshots } from './snapshots';

type Commands = { [C in PageCommand]: (args: PageArguments[C]) => PageResult<C> | Promise<PageResult<C>> };

/** How long the user may go on dragging or typing before a change is refused. */
const BUSY_MS = 5000;

/** Bytes are handed over, not copied. */
function handOver<T>(outcome: Outcome<T>): Outcome<T> {
  const { blob } = Object('value' in outcome && outcome.value) as { blob?: Binary };
  return blob instanceof Uint8Array ? transfer(outcome, [blob.buffer]) : outcome;
}

/** One content script's view of the page, with at most one attached canvas. */
class Connection {
  private readonly snapshots = new Snapshots();
  private readonly previews = new Previews();
  private shared?: { attachment: Attachment; edits: Edits };
  private detachments = 0;

  readonly commands: Commands = {
    probe,
    attach: ({ canvasId }) => {
      const canvas = canvasById(canvasId);
      if (!canvas) throw fail('not_found', 'That canvas is no longer on the page. Open the popup and share again.');
      this.detach(false);
      const attachment = new Attachment(canvas);
      this.shared = { attachment, edits: new Edits(attachment) };
      return attachment.state();
    },
    detach: ({ keepHistory }) => this.detach(keepHistory),
    state: async () => (await this.followed()).state(),
    nextState: () => this.current.attachment.nextState(),
    objects: async () => {
      const scene = await this.loaded();
      return describeObjects(scene, this.current.attachment.ids.sync(scene.layers), shownObjects(scene));
    },
    objectMask: async ({ objectId }) => {
      const scene = await this.loaded();
      return objectMask(scene, requireObject(this.current.attachment.ids.sync(scene.layers), objectId));
    },
    render: async (args) => this.previews.render(await this.loaded(), args),
    snapshot: () => this.snapshot(),
    readFrame: (args) => this.snapshots.frames.readFrame(args),
    beginEdit: async (args) => (await this.edits()).begin(args),
    readPixels: async (args) => (await this.edits()).readPixels(args),
    stageEdit: async (args) => {
      const staged = await (await this.edits()).stage(args);
      await this.whenIdle();
      return staged;
    },
    commitEdit: async (args) => (await this.edits()).commit(args).then(() => this.snapshot()),
    editObject: async (args) => (await this.edits()).editObject(args).then(() => this.snapshot()),
    endEdit: (args) => this.current.edits.end(args),
    whenIdle: () => this.whenIdle(),
    undo: async (args) => (await this.edits()).undo(args),
    redo: async () => {
      await this.loaded();
      const { history, stir } = this.current.attachment;
      return history.redo().finally(stir);
    },
  };

  private get current(): { attachment: Attachment; edits: Edits } {
    if (!this.shared) throw fail('not_found', 'This session is not open: no canvas is shared on this page.');
    return this.shared;
  }

  private async followed(): Promise<Attachment> {
    const { attachment } = this.current;
    await attachment.follow();
    return attachment;
  }

  private async loaded(): Promise<Scene> {
    const attachment = await this.followed();
    await attachment.activity.whenLoaded();
    return attachment.scene();
  }

  private async edits(): Promise<Edits> {
    const { detachments } = this;
    await this.loaded();
    if (detachments !== this.detachments) throw fail('cancelled', 'Sharing ended, so nothing was changed.');
    return this.current.edits;
  }

  private async whenIdle(): Promise<undefined> {
    await (await this.followed()).activity.whenIdle(Date.now() + BUSY_MS);
  }

  private async snapshot(): Promise<Frame> {
    await this.snapshots.prepare((await this.loaded()).artboard);
    return this.snapshots.take(await this.loaded());
  }

  private detach(keepHistory: boolean): undefined {
    this.detachments++;
    this.snapshots.clear();
    this.previews.clear();
    this.shared?.edits.dropAll();
    if (keepHistory) return;
    this.shared?.attachment.close();
    this.shared = undefined;
  }
}

/** Serves the first content script that connects. Each injection of this script serves one. */
export function awaitConnection(): void {
  const serve = (event: Event): void => {
    const { commands } = new Connection();
    const call: PageCall = (command, args) => attempt(() => commands[command](args)).then(handOver);
    expose(call, (event as MessageEvent).ports[0]);
  };
  document.addEventListener(CONNECT_EVENT, serve, { once: true });
}
