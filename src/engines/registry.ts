import { existsSync } from 'node:fs';
import type { Engine } from './engine';
import { servicesFolder } from './folders';
import { lamaEngine } from './lama/engine';
import { LOCAL_OPERATIONS, runLocal, type LocalEdit } from './local/run';
import { isInstalled } from './models/installed';
import { localEditOf } from './options';

export const BUILT_IN: Engine = {
  name: 'builtin',
  operations: LOCAL_OPERATIONS,
  uploads: false,
  bills: false,
  async prepare(operation, options) {
    const edit = await localEditOf(options, operation as LocalEdit['operation']);
    return (picture, mask, hooks) => runLocal(edit, picture, mask, hooks);
  },
};

/** The engines that run on this machine's CPU. The first that offers an operation is its default. */
export function localEngines(home: string): Engine[] {
  return isInstalled(home, 'lama') ? [lamaEngine(home), BUILT_IN] : [BUILT_IN];
}

/** The services that the user added, the newest first. */
export async function serviceEngines(home: string): Promise<Engine[]> {
  if (!existsSync(servicesFolder(home))) return [];
  const [{ readServices }, { engineOf }] = await Promise.all([import('./services/store'), import('./services/engine')]);
  return (await readServices(home)).map(engineOf);
}
