import type { Operation } from '../../protocol/edit';
import { fail } from '../../protocol/errors';
import { intersect, pad, wholeOf, type Rect, type Size } from '../../protocol/geometry';
import { maskArea, maskBounds, maskToBitmap, type Mask } from '../../protocol/mask';
import { separateAreas } from '../areas';
import { hooksForPart, type EditHooks } from '../hooks';
import { trim, type Patch, type Picture } from '../picture';
import { removeContext } from '../remove/index';
import { runTask } from '../run-task';
import type { Adjustment, Rgba } from './colour';
import { obscureScale } from './obscure';

export type LocalEdit =
  | { operation: 'remove' }
  | { operation: 'blur' | 'pixelate'; strength?: number }
  | { operation: 'fill' | 'recolor'; colour: Rgba }
  | ({ operation: 'adjust' } & Adjustment);

export const LOCAL_OPERATIONS: Operation[] = ['remove', 'blur', 'pixelate', 'fill', 'recolor', 'adjust'];

const MOST_AREAS = 64;

export async function runLocal(edit: LocalEdit, picture: Picture, mask: Mask, hooks: EditHooks): Promise<Patch[]> {
  const marginOf = edit.operation === 'remove' ? removeContext : (): number => 0;
  const total = maskArea(mask);
  if (edit.operation === 'remove' && total === picture.width * picture.height) {
    throw fail('invalid_arguments', 'The whole picture is selected, so remove has nothing to fill it from.');
  }
  const patches: Patch[] = [];
  let done = 0;
  for (const area of separateAreas(mask, marginOf, MOST_AREAS)) {
    const rect = intersect(pad(maskBounds(area), marginOf(area)), wholeOf(picture));
    const share = maskArea(area) / total;
    // The whole mask, not just this area's: what is to be removed nearby must not be copied from.
    const data = await editRect(edit, picture, rect, mask, hooksForPart(hooks, done, share));
    patches.push(trim({ rect, data }, maskBounds(area)));
    done += share;
  }
  return patches;
}

async function editRect(
  edit: LocalEdit,
  picture: Picture,
  rect: Rect,
  mask: Mask,
  hooks: EditHooks,
): Promise<Uint8Array> {
  if (edit.operation === 'fill' && edit.colour[3] === 255) return solid(rect, edit.colour);
  const image = { width: rect.width, height: rect.height, data: await picture.read(rect) };
  const inside = maskToBitmap(mask, rect);
  switch (edit.operation) {
    case 'remove':
      return runTask('remove', image, inside, null, hooks);
    case 'blur':
    case 'pixelate':
      return runTask(edit.operation, image, inside, obscureScale(rect, picture, edit.strength), hooks);
    case 'fill':
      return runTask('tint', image, inside, edit.colour, hooks);
    case 'recolor':
      return runTask('recolor', image, inside, edit.colour, hooks);
    case 'adjust':
      return runTask('adjust', image, inside, edit, hooks);
  }
}

function solid({ width, height }: Size, colour: Rgba): Uint8Array {
  const [word] = new Uint32Array(Uint8Array.from(colour).buffer);
  return new Uint8Array(new Uint32Array(width * height).fill(word).buffer);
}
