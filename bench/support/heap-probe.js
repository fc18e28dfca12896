// Loaded into a process with --import. At SIGUSR2 it collects garbage, and writes down how many bytes are still held.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

process.on('SIGUSR2', () => {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  const path = join(process.env.TABBRUSH_HOME, `held-${process.pid}`);
  writeFileSync(`${path}.part`, String(heapUsed + arrayBuffers));
  renameSync(`${path}.part`, path);
});
