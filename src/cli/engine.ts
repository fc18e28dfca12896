import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode as decodeText } from '@exodus/bytes/encoding-lite.js';
import { isModelName, MODELS, RUNTIME, type ModelName } from '../engines/models/catalog';
import { addEngine, ENGINE_KINDS, listEngineSettings, removeEngine, type EngineSettings } from '../engines/settings';
import { homePath } from '../home/paths';
import { fail } from '../protocol/errors';
import { progressBar } from './progress';

export interface AddFlags {
  name?: string;
  url?: string;
  model?: string;
  workflow?: string;
  timeout?: number;
  keyEnv?: string;
  askKey?: boolean;
  from?: string;
}

export async function add(kind: string, { from, ...flags }: AddFlags): Promise<void> {
  if (isModelName(kind)) {
    if (Object.keys(flags).length > 0) throw fail('invalid_arguments', `The only option of ${kind} is --from.`);
    return install(kind, from);
  }
  const service = ENGINE_KINDS.find((one) => one.kind === kind);
  if (!service) {
    const kinds = [...ENGINE_KINDS.map((one) => one.kind), ...Object.keys(MODELS)];
    throw fail('invalid_arguments', `There is no engine of the kind "${kind}". Choose from: ${kinds.join(', ')}.`);
  }
  if (from !== undefined) throw fail('invalid_arguments', '--from is for local models. A server has a --url.');

  const { name, url, model, timeout, keyEnv, askKey } = flags;
  const workflow = flags.workflow && decodeText(await readFile(flags.workflow));
  const key = keyEnv ? keyIn(keyEnv) : askKey || service.needsKey ? await askForKey(service.title) : undefined;
  const added = await addEngine(homePath(), { kind, name, url, model, workflow, key, timeoutSeconds: timeout });
  console.log(`Added ${describe(added)}`);
}

export async function list(): Promise<void> {
  for (const engine of await listEngineSettings(homePath())) console.log(describe(engine));
}

export async function remove(name: string): Promise<void> {
  await removeEngine(homePath(), name);
  console.log(`Removed ${name}.`);
}

function describe({ name, operations, uploads, bills, url, model }: EngineSettings): string {
  const does = isModelName(name) ? MODELS[name].purpose : operations.join(', ');
  const terms = uploads ? `uploads the area it edits${bills ? ', and bills for it' : ''}` : 'stays on this machine';
  return `${name}: ${[does, terms, model, url].filter(Boolean).join(' · ')}`;
}

function keyIn(variable: string): string {
  const key = process.env[variable];
  // The name is not repeated, in case it is the key itself.
  if (!key) throw fail('invalid_arguments', '--key-env takes the name of an environment variable that is set.');
  return key;
}

/** Never a flag: a key on the command line lands in the shell's history and the process list. */
async function askForKey(title: string): Promise<string> {
  if (!process.stdin.isTTY) return decodeText(await buffer(process.stdin));
  const { default: password } = await import('@inquirer/password');
  return password({ message: `${title} key:`, mask: true });
}

async function install(name: ModelName, from?: string): Promise<void> {
  const { title, repository, licence, bytes } = MODELS[name];
  console.log(`${title}, ${Math.round(bytes / 1e6)} MB, under ${licence}: https://huggingface.co/${repository}`);
  const { installModel } = await import('../engines/models/install');
  const cancel = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cancel.abort());
  const bar = progressBar(from === undefined ? 'Downloading' : 'Copying');
  try {
    await installModel(homePath(), name, {
      from,
      signal: cancel.signal,
      onProgress(step, fraction) {
        if (step === 'weights') return bar.show(fraction);
        bar.end();
        console.log(
          `The checksum is right. Installing ONNX Runtime ${RUNTIME.version}, under ${RUNTIME.licence}, with npm…`,
        );
      },
    });
  } finally {
    bar.end();
  }
  console.log(`Added ${name}: ${MODELS[name].purpose}, on this machine.`);
}
