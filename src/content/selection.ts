import { combineMasks, EMPTY_MASK, isEmptyMask, type Mask } from '../protocol/mask';
import type { Owner } from '../protocol/tab';

type Mode = 'replace' | 'add' | 'subtract';

interface Held {
  mask: Mask;
  /** The part of `mask` that the user painted. */
  painted: Mask;
}

const NOTHING: Held = { mask: EMPTY_MASK, painted: EMPTY_MASK };

/** The mask of a shared tab, and whose it is. What the user painted is never lost to an agent without an offer. */
export class Selection {
  private held = NOTHING;
  private last = NOTHING;
  private displaced?: Held;

  get mask(): Mask {
    return this.held.mask;
  }

  /** The last mask that was replaced, cleared or used up. */
  get previous(): Mask {
    return this.last.mask;
  }

  get owner(): Owner {
    if (isEmptyMask(this.held.mask)) return 'none';
    return isEmptyMask(this.held.painted) ? 'agent' : 'user';
  }

  get canRestore(): boolean {
    return this.displaced !== undefined;
  }

  /** The agent's change. */
  select(shape: Mask, mode: Mode): void {
    const before = this.held;
    if (mode === 'replace') {
      const again = shape === this.last.mask ? this.last : { mask: shape, painted: EMPTY_MASK };
      this.clear();
      this.held = again;
    } else {
      const mask = combineMasks(before.mask, shape, mode);
      this.held = { mask, painted: combineMasks(before.painted, mask, 'intersect') };
    }
    if (!isEmptyMask(combineMasks(before.painted, this.held.painted, 'subtract'))) this.displaced ??= before;
  }

  /** The user's change. Erasing a part of an agent's mask makes the rest theirs too. */
  paint(shape: Mask, mode: 'add' | 'subtract'): void {
    const mask = combineMasks(this.held.mask, shape, mode);
    this.held = { mask, painted: mode === 'add' ? combineMasks(this.held.painted, shape, 'add') : mask };
    this.displaced = undefined;
  }

  restore(): void {
    if (!this.displaced) return;
    this.clear();
    [this.held, this.displaced] = [this.displaced, undefined];
  }

  clear(): void {
    if (!isEmptyMask(this.held.mask)) this.last = this.held;
    this.held = NOTHING;
  }

  /** An edit of `mask` succeeded. A selection made since then stays. */
  useUp(mask: Mask): void {
    if (mask === this.held.mask) this.clear();
  }

  /** The artboard's pixels mean something else now, so no earlier mask fits. */
  reset(): void {
    this.held = this.last = NOTHING;
    this.displaced = undefined;
  }
}
