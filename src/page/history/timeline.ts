import { isSameSnapshot, wasReloaded, type Snapshot } from './snapshot';

export interface Moment {
  snapshot: Snapshot;
  /** Who made the change that led here. */
  by: 'user' | 'agent';
  /** Whether the editor's own history is known to lack that change. */
  unrecorded?: boolean;
}

const MOST_MOMENTS = 500;

/** The states that the document has been in since it was shared, and which of them it is in now. */
export class Timeline {
  private moments: Moment[];
  private index = 0;

  constructor(start: Snapshot) {
    this.moments = [{ snapshot: start, by: 'user' }];
  }

  get now(): Moment {
    return this.moments[this.index];
  }

  /** The moment so many steps ahead of now, or back from it. */
  at(offset: number): Moment | undefined {
    return this.moments[this.index + offset];
  }

  move(offset: number): void {
    this.index += offset;
  }

  push(moment: Moment): void {
    this.moments = [...this.moments.slice(0, this.index + 1), moment].slice(-MOST_MOMENTS);
    this.index = this.moments.length - 1;
  }

  /** How many steps back the document was last like this. */
  stepsBackTo(snapshot: Snapshot): number | undefined {
    const index = this.moments
      .slice(0, this.index)
      .findLastIndex((moment) => isSameSnapshot(moment.snapshot, snapshot));
    return index < 0 ? undefined : this.index - index;
  }

  /** Notes the present state. Where the editor has an undo, a return to a neighbouring state is taken for that. */
  observe(snapshot: Snapshot, editorUndoes: boolean): void {
    const { snapshot: last } = this.now;
    const offsets = editorUndoes || wasReloaded(last, snapshot) ? [0, -1, 1] : [0];
    const offset = offsets.find((each) => {
      const moment = this.at(each);
      return moment && isSameSnapshot(moment.snapshot, snapshot);
    });
    if (offset === undefined) return this.push({ snapshot, by: 'user' });
    this.move(offset);
    this.now.snapshot = snapshot;
  }

  /** Notes that an undo of the editor's led to this state, be it a known one or one from before sharing. */
  wentBackTo(snapshot: Snapshot): void {
    const steps = this.stepsBackTo(snapshot);
    if (steps === undefined && this.index === 0) this.moments.unshift({ snapshot, by: 'user' });
    else this.move(-(steps ?? 1));
    this.now.snapshot = snapshot;
  }
}
