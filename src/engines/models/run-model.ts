import { fail, failureOf, TabBrushError } from '../../protocol/errors';
import { Workers } from '../workers';
import { MODELS, type ModelName } from './catalog';
import { isInstalled, runtimeFolder, weightsPath } from './installed';

export interface Tensor {
  dims: readonly number[];
  data: Float32Array;
}
export type Tensors = Record<string, Tensor>;

/** Where the model's process finds its files. */
export interface ModelFiles {
  runtime: string;
  weights: string;
}

/** A process and not a thread: native code can be stopped at once there, and all of its memory goes with it. */
const modelProcess = new Workers('model-worker', 120_000, {
  workerType: 'process',
  maxWorkers: 1,
  forkOpts: { serialization: 'advanced' },
});

/** Runs an installed ONNX model once. Its session stays loaded for the next run, until the process has been idle. */
export function runModel(home: string, name: ModelName, inputs: Tensors, signal?: AbortSignal): Promise<Tensors> {
  return callModel(home, name, 'run', inputs, signal);
}

/** Calls one of the methods of entrypoints/node/model-worker.ts. */
export async function callModel<Result>(
  home: string,
  name: ModelName,
  method: string,
  input: unknown,
  signal?: AbortSignal,
): Promise<Result> {
  const { title } = MODELS[name];
  const remedy = `The user can run: tabbrush engine add ${name}`;
  if (!isInstalled(home, name)) throw fail('engine_unavailable', `${title} is not installed. ${remedy}`);
  const files: ModelFiles = { runtime: runtimeFolder(home), weights: weightsPath(home, name) };
  try {
    return await modelProcess.call<Result>(method, [files, input], { signal });
  } catch (error) {
    if (error instanceof TabBrushError) throw error;
    throw fail('engine_failed', `${title} failed: ${failureOf(error).message.split('\n')[0]}. ${remedy}`);
  }
}
