import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { modelsFolder } from '../folders';
import { MODELS, RUNTIME, type ModelName } from './catalog';

export function weightsPath(home: string, name: ModelName): string {
  return join(modelsFolder(home), name, MODELS[name].file);
}

export function runtimeFolder(home: string): string {
  return join(modelsFolder(home), `${RUNTIME.package}-${RUNTIME.version}`);
}

export function isInstalled(home: string, name: ModelName): boolean {
  return existsSync(weightsPath(home, name)) && existsSync(runtimeFolder(home));
}

export function installedModels(home: string): ModelName[] {
  return (Object.keys(MODELS) as ModelName[]).filter((name) => isInstalled(home, name));
}

/** Whether it was installed. The runtime goes with the last model. */
export async function uninstallModel(home: string, name: ModelName): Promise<boolean> {
  if (!existsSync(weightsPath(home, name))) return false;
  await rm(join(modelsFolder(home), name), { recursive: true });
  if (installedModels(home).length === 0) await rm(runtimeFolder(home), { recursive: true, force: true });
  return true;
}
