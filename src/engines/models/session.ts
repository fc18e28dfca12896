// Runs in the model's own process.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { RUNTIME } from './catalog';
import type { ModelFiles, Tensor, Tensors } from './run-model';

/** The little of ONNX Runtime's API that is used. The package is there only once a model is installed. */
interface Runtime {
  InferenceSession: { create(model: string | Uint8Array, options: object): Promise<Session> };
  Tensor: new (type: 'float32', data: Float32Array, dims: readonly number[]) => Tensor;
}
interface Session {
  run(inputs: Tensors): Promise<Tensors>;
}

/** Without its arena the runtime frees memory between runs, and without spinning it leaves idle cores to others. */
const OPTIONS = {
  logSeverityLevel: 3,
  enableCpuMemArena: false,
  enableMemPattern: false,
  extra: { session: { intra_op: { allow_spinning: '0' } } },
};

const sessions = new Map<string, Session>();

/** Runs the weights' own graph, or the named one that `graph.build` makes of them. */
export async function runSession(
  files: ModelFiles,
  inputs: Tensors,
  graph?: { name: string; build(): Uint8Array },
): Promise<Tensors> {
  const runtime = createRequire(join(files.runtime, 'package.json'))(RUNTIME.package) as Runtime;
  const key = `${files.weights}#${graph?.name}`;
  const session =
    sessions.get(key) ?? (await runtime.InferenceSession.create(graph?.build() ?? files.weights, OPTIONS));
  sessions.set(key, session);
  const outputs = await session.run(mapTensors(inputs, ({ data, dims }) => new runtime.Tensor('float32', data, dims)));
  return mapTensors(outputs, ({ data, dims }) => ({ data, dims }));
}

function mapTensors(tensors: Tensors, change: (tensor: Tensor) => Tensor): Tensors {
  return Object.fromEntries(Object.entries(tensors).map(([name, tensor]) => [name, change(tensor)]));
}
