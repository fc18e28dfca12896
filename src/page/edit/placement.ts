import type { Binary } from '../../protocol/binary';
import { rejected, type TabBrushError } from '../../protocol/errors';
import type { Rect } from '../../protocol/geometry';
import type { PageResult } from '../../protocol/page';
import type { Scene } from '../document/scene';
import type { Step } from '../editors/editor';
import type { FabricObject } from '../fabric/types';

/** Finds the edit's layer again, since an editor's undo may have built it anew. */
export type Locate = () => FabricObject | undefined;

export interface Staged extends PageResult<'stageEdit'> {
  /** Checks that the edit still fits. It changes nothing yet. */
  stepFor(scene: Scene): Step;
}

/** One way to bring an edit's pixels into the document. */
export interface Placement {
  workSpace: Omit<PageResult<'beginEdit'>, 'above'>;
  read(scene: Scene, rect: Rect): Uint8ClampedArray<ArrayBuffer>;
  /** Decodes the result. */
  stage(scene: Scene, rect: Rect, result: Binary): Promise<Staged>;
}

export function canvasChanged(): TabBrushError {
  return rejected(
    'canvas_changed',
    'The user changed what lies under the selection meanwhile. Look again, then retry.',
  );
}
