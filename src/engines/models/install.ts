import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ensureFolder } from '../../home/paths';
import { fail, failureOf } from '../../protocol/errors';
import { modelsFolder } from '../folders';
import { MODELS, type ModelName } from './catalog';
import { fetchRuntime } from './fetch-runtime';
import { fetchWeights } from './fetch-weights';
import { runtimeFolder, weightsPath } from './installed';

export interface InstallOptions {
  /** A folder that holds the weights, or the file itself, to use in place of the model hub. */
  from?: string;
  signal?: AbortSignal;
  onProgress?: (step: 'weights' | 'runtime', fraction: number) => void;
}

const STAGING = '.staging-';
const ABANDONED_MS = 24 * 3600_000;

/** Gathers and checks everything in a staging folder, and only then moves it into place. */
export async function installModel(home: string, name: ModelName, options: InstallOptions = {}): Promise<void> {
  const { from, signal, onProgress } = options;
  const folder = ensureFolder(modelsFolder(home));
  await sweepAbandoned(folder);
  const staging = await mkdtemp(join(folder, STAGING));
  try {
    const [weights, runtime] = [join(staging, 'weights'), join(staging, 'runtime')];
    await fetchWeights(MODELS[name], weights, from, signal, (fraction) => onProgress?.('weights', fraction));
    if (!existsSync(runtimeFolder(home))) {
      onProgress?.('runtime', 0);
      await fetchRuntime(runtime, signal);
      // Another install may have finished meanwhile.
      if (!existsSync(runtimeFolder(home))) await rename(runtime, runtimeFolder(home));
    }
    await mkdir(dirname(weightsPath(home, name)), { recursive: true });
    await rename(weights, weightsPath(home, name));
  } catch (error) {
    if (signal?.aborted) throw fail('cancelled', 'Cancelled. Nothing was installed.');
    throw fail('engine_failed', `${failureOf(error).message} Nothing was installed.`);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** What an install left when its process was killed. */
async function sweepAbandoned(folder: string): Promise<void> {
  for (const entry of await readdir(folder)) {
    const path = join(folder, entry);
    if (!entry.startsWith(STAGING) || Date.now() - (await stat(path)).mtimeMs < ABANDONED_MS) continue;
    await rm(path, { recursive: true, force: true });
  }
}
