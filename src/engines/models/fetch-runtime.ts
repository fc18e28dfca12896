import { once } from 'node:events';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { RUNTIME } from './catalog';

/** Installs ONNX Runtime with npm, which knows the user's registry and proxy and checks what it downloads. */
export async function fetchRuntime(folder: string, signal?: AbortSignal): Promise<void> {
  await mkdir(folder);
  const manifest = { private: true, dependencies: { [RUNTIME.package]: RUNTIME.version } };
  await writeFile(join(folder, 'package.json'), JSON.stringify(manifest));
  // The package's install script only fetches CUDA libraries, which are not used.
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error', '--prefix', folder];
  await run('npm could not install ONNX Runtime', 'npm', ['install', ...flags], folder, signal);

  // It ships every platform's binaries, which are most of its size.
  const binaries = join(folder, 'node_modules', RUNTIME.package, 'bin', 'napi-v6');
  for (const platform of await readdir(binaries)) {
    for (const arch of await readdir(join(binaries, platform))) {
      if (platform === process.platform && arch === process.arch) continue;
      await rm(join(binaries, platform, arch), { recursive: true });
    }
  }
  const load = ['-e', `require('${RUNTIME.package}')`];
  await run('ONNX Runtime does not load on this machine', process.execPath, load, folder, signal);
}

async function run(failure: string, command: string, args: string[], cwd: string, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const child = spawn(command, args, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  let errors = '';
  child.stderr?.on('data', (chunk: Buffer) => (errors += chunk.toString()));
  // Waits for the end even when cancelled, or the child would go on writing into a folder that is being deleted.
  const stop = (): void => void child.kill('SIGKILL');
  signal?.addEventListener('abort', stop);
  const [code] = await once(child, 'close').catch((error: Error) => [(errors = error.message)]);
  signal?.removeEventListener('abort', stop);
  if (code !== 0) throw new Error(`${failure}: ${errors.trim().slice(0, 500)}.`);
}
