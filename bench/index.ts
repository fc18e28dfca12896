// `npm run bench` runs the main benchmarks. `npm run bench -- NAME [ARGUMENTS]` runs one.
import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../scripts/stage/paths';

const MAIN = ['tools', 'peers', 'stalls', 'scale', 'file-center'];
/** These take long, or need G'MIC, OpenCV or a folder of photographs. */
const ON_REQUEST = ['remove', 'subject', 'soak'];

const [name, ...args] = process.argv.slice(2);
if (name && ![...MAIN, ...ON_REQUEST].includes(name)) {
  console.error(`There is no benchmark "${name}". Choose from: ${[...MAIN, ...ON_REQUEST].join(', ')}.`);
  process.exit(1);
}
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const suite of name ? [name] : MAIN) {
  console.log(`\n## ${suite}`);
  const script = join(ROOT, 'bench', `${suite}.ts`);
  if (spawnSync(process.execPath, [...process.execArgv, script, ...args], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
