import type { EditOptions, EngineInfo, Operation } from '../protocol/edit';
import type { Mask } from '../protocol/mask';
import type { EditHooks } from './hooks';
import type { Patch, Picture } from './picture';

export type EditRun = (picture: Picture, mask: Mask, hooks: EditHooks) => Promise<Patch[]>;

export interface Engine extends EngineInfo {
  /** Checks the options of one of this engine's operations, and loads the code that carries it out. */
  prepare(operation: Operation, options: EditOptions): Promise<EditRun>;
}
