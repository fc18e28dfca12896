// What the in-page interface shows, and what the user can do through it.
import type { Point } from '../../protocol/geometry';
import type { Mask } from '../../protocol/mask';
import type { PageState } from '../../protocol/page';
import type { Activity } from '../../protocol/popup';

export interface PageUiModel {
  /** Absent once sharing has ended. The bar then stays only for the bridge history's Undo and Redo. */
  agentName?: string;
  /** Whether the browser reaches the hub. */
  connected: boolean;
  activity?: Activity;
  page: PageState;
  /** In artboard pixels. */
  mask: Mask;
  owner: 'none' | 'agent' | 'user';
  /** An agent replaced a selection that the user painted, and they can have it back. */
  canRestore: boolean;
}

export interface PageUiActions {
  takeOver(): void;
  undo(): void;
  redo(): void;
  restoreSelection(): void;
  clearSelection(): void;
  /** One finished gesture, in artboard pixels. */
  paint(shape: Mask, mode: 'add' | 'subtract'): void;
  /** Selects the thing at an artboard point. It rejects with a message for the user. */
  paintSubject(point: Point): Promise<void>;
  /** Closes the bar that stayed after sharing ended. */
  dismiss(): void;
}

/** `createPageUi(actions, signal)` in `./page-ui` makes one, which leaves the page when the signal aborts. */
export interface PageUi {
  update(model: PageUiModel): void;
  startPainting(): void;
}
