// Gets a step into the history of an editor that TabBrush does not know, by the events that a user's change fires.
import type { Step } from '../editors/editor';
import { appListens } from '../fabric/events';
import type { FabricCanvas } from '../fabric/types';
import { Overrides } from '../overrides';
import { until } from '../wait';

/** Long enough for a save that waits for a promise, a framework's effect or a short timer. */
const PROMPT_MS = 120;
/** Some editors drop a save that follows another within 300 ms. */
const THROTTLE_MS = 400;
/** A debounced save waits for a page timer, which fires once a second in a hidden tab. */
const debounceMs = (): number => (document.hidden ? 1800 : 800);

export const CHANGE_EVENTS = ['object:added', 'object:removed', 'object:modified', 'path:created'];

export class Recorder {
  /** Whether the editor saved the last step. Unknown before the first. */
  records?: boolean;
  /** Settles once the editor has saved the last step, or clearly will not. */
  settled: Promise<boolean> = Promise.resolve(false);
  /** Whether it has saved the whole document, as a history that can take back any change does. */
  savesAll = false;
  private needsModified = false;

  constructor(private readonly canvas: FabricCanvas) {}

  /** Applies the step before it returns. Two events would make two steps, so the second is fired only if needed. */
  async commit(step: Step): Promise<void> {
    const { canvas } = this;
    const { target, kind } = step;
    let saved = false;
    const spies = new Overrides();
    // An editor that takes a snapshot serializes the object, or what is left once it is gone.
    const witness =
      kind === 'remove'
        ? (canvas._objects.find((each) => each !== target && !each.excludeFromExport) ?? canvas)
        : target;
    const { toObject } = witness as Pick<typeof target, 'toObject'>;
    const announce = (): unknown => canvas.fire('object:modified', { target });
    spies.set(witness, {
      toObject(this: unknown, ...args: unknown[]): object {
        saved = true;
        return toObject.apply(this, args);
      },
    });
    const { _toObjectMethod } = canvas;
    spies.set(canvas, {
      _toObjectMethod: (...args: unknown[]): unknown => {
        this.savesAll = true;
        return _toObjectMethod.apply(canvas, args);
      },
    });
    try {
      step.apply();
      const ownEvent = { add: ['object:added'], remove: ['object:removed'], modify: [] }[kind];
      const mayFollow = appListens(canvas, ownEvent) && this.records !== false && !this.needsModified;
      if (!saved && mayFollow) await until(() => saved, PROMPT_MS);
      if (!saved) {
        announce();
        this.needsModified ||= saved && kind === 'add' && this.records === undefined;
      }
    } catch (error) {
      spies.restore();
      throw error;
    }
    const waitForSave = async (): Promise<boolean> => {
      if (!saved && this.records !== false && appListens(canvas, CHANGE_EVENTS)) {
        if (!(await until(() => saved, THROTTLE_MS))) announce();
        await until(() => saved, debounceMs());
      }
      spies.restore();
      return (this.records = saved);
    };
    this.settled = waitForSave();
  }
}
