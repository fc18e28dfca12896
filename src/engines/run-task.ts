import type { EditHooks } from './hooks';
import type { Raster } from './picture';
import { performTask, type TaskName, type TaskOptions } from './tasks';
import { throwIfCancelled, Workers } from './workers';

/** Single passes over this many pixels take a few milliseconds: less than starting a thread. */
const LIGHT_PIXELS = 150_000;
const SINGLE_PASSES: TaskName[] = ['blur', 'pixelate', 'adjust', 'recolor', 'tint'];

export const editWorkers = new Workers('edit-worker', 10_000, { workerType: 'thread', maxWorkers: 2 });

/** Runs a task, off this thread unless it is light. It uses up `image` and `inside`, and returns the new RGBA. */
export async function runTask<Name extends TaskName>(
  name: Name,
  image: Raster,
  inside: Uint8Array,
  options: TaskOptions<Name>,
  { signal, onProgress, inline }: EditHooks,
): Promise<Uint8Array> {
  throwIfCancelled(signal);
  if (inline || (SINGLE_PASSES.includes(name) && inside.length <= LIGHT_PIXELS)) {
    performTask(name, image, inside, options, onProgress ?? (() => {}));
    return image.data;
  }
  const [data, bytes] = [ownCopy(image.data), ownCopy(inside)];
  const args = [name, { width: image.width, height: image.height, data }, bytes, options];
  return editWorkers.call('task', args, { signal, onProgress, transfer: [data.buffer, bytes.buffer] });
}

/** A view may share its buffer with others, and Node cannot transfer the buffers that native code made. */
function ownCopy(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return new Uint8Array(bytes);
}
