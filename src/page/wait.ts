import { fail } from '../protocol/errors';

type WaitAsync = (cell: Int32Array, index: number, value: number, ms: number) => { value: Promise<string> | string };

let cell: Int32Array | undefined;

/**
 * A hidden tab's timers fire once a second at best, but a timed wait on shared memory is not throttled.
 * WebAssembly hands out such memory on every page, isolated or not.
 */
export async function sleep(ms: number): Promise<void> {
  cell ??= new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);
  await (Atomics as unknown as { waitAsync: WaitAsync }).waitAsync(cell, 0, 0, ms).value;
}

/** Whether the condition came true within `ms`. */
export async function until(condition: () => boolean, ms: number, every = 10): Promise<boolean> {
  for (const end = Date.now() + ms; !condition(); await sleep(every)) if (Date.now() >= end) return false;
  return true;
}

export function checkDeadline(deadline: number): void {
  if (Date.now() <= deadline) return;
  throw fail('action_timeout', 'The page was too slow, so nothing was changed. Try again.', { applied: false });
}
