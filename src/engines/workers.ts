import { fileURLToPath } from 'node:url';
import type { Pool, WorkerPoolOptions } from 'workerpool';
import { fail } from '../protocol/errors';

export interface WorkerCall {
  signal?: AbortSignal;
  transfer?: ArrayBuffer[];
  onProgress?: (fraction: number) => void;
}

/** Workers are always the built ones, also when a test or a benchmark runs this file from source. */
const BUILT_FOLDER = new URL(import.meta.url.endsWith('.ts') ? '../../dist/' : './', import.meta.url);

const started = new Set<Workers>();

/** Idle workers keep a process alive, so a program that has finished calls this. */
export async function stopWorkers(): Promise<void> {
  await Promise.all([...started].map((workers) => workers.stop()));
}

/** A pool that starts with its first job and ends once it has been idle, so that its memory goes back to the system. */
export class Workers {
  private pool?: Pool;
  private running = 0;
  private idleTimer?: NodeJS.Timeout;

  constructor(
    private readonly entry: string,
    private readonly idleMs: number,
    private readonly options: WorkerPoolOptions,
  ) {}

  async call<Result>(method: string, args: unknown[], { signal, transfer, onProgress }: WorkerCall): Promise<Result> {
    const { default: workerpool } = await import('workerpool');
    throwIfCancelled(signal);
    clearTimeout(this.idleTimer);
    started.add(this);
    this.pool ??= workerpool.pool(fileURLToPath(new URL(`${this.entry}.js`, BUILT_FOLDER)), {
      // Jobs are synchronous loops that cannot clean up, so a cancelled worker is ended at once.
      workerTerminateTimeout: 20,
      ...this.options,
    });
    const job = this.pool.exec(method, args, { transfer, on: onProgress });
    const cancel = (): void => void job.cancel();
    signal?.addEventListener('abort', cancel);
    this.running++;
    try {
      return (await job) as Result;
    } finally {
      signal?.removeEventListener('abort', cancel);
      if (--this.running === 0) this.idleTimer = setTimeout(() => void this.stop(), this.idleMs).unref();
      throwIfCancelled(signal);
    }
  }

  async stop(): Promise<void> {
    const pool = this.pool;
    this.pool = undefined;
    clearTimeout(this.idleTimer);
    await pool?.terminate(true);
  }
}

export function throwIfCancelled(signal?: AbortSignal): void {
  if (signal?.aborted) throw fail('cancelled', 'The edit was cancelled. Nothing was changed.');
}
