import { fail } from '../protocol/errors';
import { wholeOf } from '../protocol/geometry';
import { clipMask, isEmptyMask, type Mask } from '../protocol/mask';
import type { EditHooks } from './hooks';
import type { Patch, Picture } from './picture';
import type { EditPlan } from './plan';
import { throwIfCancelled } from './workers';

export type { Cost, EditHooks } from './hooks';
export { paste, type Patch } from './picture';

/** Carries out a plan. Every pixel of the mask is in a patch, and where patches overlap the later one counts. */
export async function runEdit(plan: EditPlan, picture: Picture, mask: Mask, hooks: EditHooks = {}): Promise<Patch[]> {
  const selected = clipMask(mask, wholeOf(picture));
  if (isEmptyMask(selected)) throw fail('invalid_arguments', 'The mask selects nothing in the picture.');
  throwIfCancelled(hooks.signal);
  const patches = await plan.run(picture, selected, hooks);
  hooks.onProgress?.(1);
  return patches;
}
