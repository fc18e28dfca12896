import type { Mask } from '../protocol/mask';
import type { Patch } from './picture';

export interface Cost {
  amount: number;
  unit: string;
}

export interface EditHooks {
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
  /** Whatever a service reports, even when the edit fails afterwards. */
  onCost?: (cost: Cost) => void;
  /** The finished part of an edit that failed or was cancelled between requests. It may have been paid for. */
  onUnfinished?: (patches: Patch[], mask: Mask) => void;
  /** Do the work on this thread, for a caller that has nothing else to answer meanwhile. */
  inline?: boolean;
}

/** The hooks for one part of an edit, whose progress runs from `start` for `share` of the whole. */
export function hooksForPart(hooks: EditHooks, start: number, share: number): EditHooks {
  return { ...hooks, onProgress: (fraction) => hooks.onProgress?.(Math.min(1, start + share * fraction)) };
}
