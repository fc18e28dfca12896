import { binaryOf } from '../../protocol/binary';
import { fail, rejected } from '../../protocol/errors';
import { wholeOf } from '../../protocol/geometry';
import { checkSize } from '../../protocol/limits';
import { clipMask, isEmptyMask } from '../../protocol/mask';
import type { PageArguments, PageResult } from '../../protocol/page';
import type { Attachment } from '../attachment';
import { checkReadable } from '../document/draw';
import { describeObjects, requireObject } from '../document/object-list';
import type { Step } from '../editors/editor';
import { dissolveSelection, IDENTITY } from '../fabric/objects';
import type { FabricObject } from '../fabric/types';
import { checkDeadline } from '../wait';
import { objectStep } from './object-step';
import { patchPlacement } from './patch';
import { canvasChanged, type Locate, type Placement, type Staged } from './placement';
import { planEdit } from './plan';
import { sourcePlacement } from './source';

interface RunningEdit {
  placement: Placement;
  geometryId: string;
  staged?: Staged;
}

/** Every change that an agent makes to the canvas. Each `editId` changes it at most once, and never after its end. */
export class Edits {
  private readonly running = new Map<string, RunningEdit>();
  /** Whether each edit that can no longer start changed the canvas. */
  private readonly outcomes = new Map<string, Promise<boolean>>();
  /** Sharing has ended at least this often, which calls off all that was waiting. */
  private epoch = 0;

  constructor(private readonly attachment: Attachment) {}

  begin({ editId, mask: wanted, target }: PageArguments['beginEdit']): PageResult<'beginEdit'> {
    this.checkOpen(editId);
    const { attachment } = this;
    const { geometryId } = attachment.state();
    const scene = attachment.scene();
    const { canvas, artboard } = scene;
    checkSize(artboard);
    checkReadable(scene);
    const mask = clipMask(wanted, wholeOf(artboard));
    if (isEmptyMask(mask))
      throw rejected('selection_required', 'The selection lies outside the picture. Select again.');
    const isMoved = canvas.viewportTransform.some((value, index) => value !== IDENTITY[index]);
    if (canvas.backgroundImage && canvas.backgroundVpt === false && isMoved) {
      throw rejected(
        'cannot_composite',
        'The background does not zoom with the canvas. Ask the user to reset the zoom.',
      );
    }
    const ids = attachment.ids.sync(scene.layers);
    const plan = planEdit(scene, mask, target === 'all' || target === 'image' ? target : requireObject(ids, target));
    const locate = (object: FabricObject): Locate => {
      const id = ids.idOf(object);
      return () => ids.sync(attachment.scene().layers).find(id);
    };
    const placement =
      'image' in plan
        ? sourcePlacement(scene, mask, plan.image, locate(plan.image), attachment.picture)
        : patchPlacement(scene, mask, plan.upTo && locate(plan.upTo));
    // A tab has one edit at a time, so any other lost its connection and will never be ended.
    this.running.clear();
    this.running.set(editId, { placement, geometryId });
    return { ...placement.workSpace, above: describeObjects(scene, ids, plan.above) };
  }

  readPixels({ editId, rect }: PageArguments['readPixels']): PageResult<'readPixels'> {
    return { blob: binaryOf([this.find(editId).placement.read(this.attachment.scene(), rect)]) };
  }

  async stage({ editId, rect, blob }: PageArguments['stageEdit']): Promise<PageResult<'stageEdit'>> {
    const edit = this.find(editId);
    edit.staged = await edit.placement.stage(this.attachment.scene(), rect, blob);
    return { sourceName: edit.staged.sourceName };
  }

  commit({ editId, deadline }: PageArguments['commitEdit']): Promise<unknown> {
    return this.change(editId, deadline, () => {
      const { staged } = this.find(editId);
      if (!staged) throw fail('internal_error', 'The edit has no result to apply.');
      this.running.delete(editId);
      return this.apply(editId, staged.stepFor(this.attachment.scene()));
    });
  }

  editObject({ editId, deadline, objectId, changes }: PageArguments['editObject']): Promise<unknown> {
    return this.change(editId, deadline, () => {
      const scene = this.attachment.scene();
      checkSize(scene.artboard);
      checkReadable(scene);
      const step = objectStep(scene, requireObject(this.attachment.ids.sync(scene.layers), objectId), changes);
      dissolveSelection(scene.canvas);
      return this.apply(editId, step);
    });
  }

  undo({ editId, deadline }: PageArguments['undo']): Promise<PageResult<'undo'>> {
    return this.change(editId, deadline, () => {
      const undoing = this.attachment.history.undo();
      this.outcomes.set(
        editId,
        undoing.then(
          ({ changed }) => changed,
          () => true,
        ),
      );
      return undoing;
    });
  }

  async end({ editId }: PageArguments['endEdit']): Promise<PageResult<'endEdit'>> {
    this.running.delete(editId);
    const outcome = this.outcomes.get(editId) ?? Promise.resolve(false);
    this.outcomes.set(editId, outcome);
    return { applied: await outcome };
  }

  dropAll(): void {
    this.running.clear();
    this.epoch++;
  }

  /** Waits for its turn, then runs the checks and `action` in one task. */
  private async change<T>(editId: string, deadline: number, action: () => Promise<T>): Promise<T> {
    const { attachment, epoch } = this;
    checkDeadline(deadline);
    await attachment.history.settled;
    await attachment.activity.whenIdle(deadline);
    if (epoch !== this.epoch) throw fail('cancelled', 'Sharing ended, so nothing was changed.', { applied: false });
    this.checkOpen(editId);
    checkDeadline(deadline);
    return attachment.activity.outsideTextEditing(action).finally(attachment.stir);
  }

  private apply(editId: string, step: Step): Promise<void> {
    const apply = (): void => {
      this.outcomes.set(editId, Promise.resolve(true));
      step.apply();
    };
    return this.attachment.history.commit({ ...step, apply });
  }

  private checkOpen(editId: string): void {
    if (this.outcomes.has(editId)) throw fail('cancelled', 'That edit has already ended.');
  }

  private find(editId: string): RunningEdit {
    const edit = this.running.get(editId);
    if (!edit) throw fail('cancelled', 'That edit has already ended.');
    if (edit.geometryId !== this.attachment.state().geometryId) throw canvasChanged();
    return edit;
  }
}
