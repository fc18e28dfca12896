// What `tabbrush engine` and File Center's settings page do. No function here returns a key.
import * as z from 'zod';
import type { EngineInfo } from '../protocol/edit';
import { fail } from '../protocol/errors';
import { isModelName, MODELS } from './models/catalog';
import { installedModels, uninstallModel } from './models/installed';
import { BUILT_IN } from './registry';
import { ADAPTERS } from './services/adapters';
import { engineOf, isLoopback } from './services/engine';
import { Link } from './services/link';
import { SERVICE_KINDS, serviceName, type Service, type ServiceKind } from './services/service';
import { deleteService, readServices, writeService } from './services/store';
import { parseWorkflow } from './services/workflow';

/** Node's `fetch` gives up on a silent server after this long. */
const MOST_SECONDS = 300;
const PROBE_SECONDS = 20;

/** What a user enters. In a form, an empty field is one left out. */
const blankless = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  z.preprocess((value) => (typeof value === 'string' ? value.trim() || undefined : value), schema.optional());

const newEngine = z.object({
  kind: z.enum(SERVICE_KINDS),
  name: blankless(serviceName.refine((name) => name !== BUILT_IN.name && !isModelName(name), 'that name is taken')),
  url: blankless(z.url({ protocol: /^https?$/, error: 'give an address that starts with http:// or https://' })),
  key: blankless(z.string().regex(/^[ -~]{1,4096}$/, 'it must be one line of plain characters')),
  model: blankless(z.string().max(200)),
  workflow: blankless(z.string().max(4 * 2 ** 20)),
  timeoutSeconds: z.number().positive().optional(),
});

export interface NewEngine {
  kind: string;
  name?: string;
  url?: string;
  key?: string;
  model?: string;
  /** The text of a ComfyUI workflow file. */
  workflow?: string;
  timeoutSeconds?: number;
}

export interface EngineSettings extends EngineInfo {
  kind: ServiceKind | 'model' | 'builtin';
  url?: string;
  model?: string;
  hasKey: boolean;
}

/** What a form needs to know of each service. */
export const ENGINE_KINDS = SERVICE_KINDS.map((kind) => {
  const { title, defaultUrl, defaultModel, bills } = ADAPTERS[kind];
  return { kind, title, defaultUrl, defaultModel, bills, needsKey: bills, needsWorkflow: kind === 'comfyui' };
});

/** Tests a service, and stores it only if it answers. It replaces one of the same name, and becomes the default. */
export async function addEngine(home: string, entered: NewEngine, signal?: AbortSignal): Promise<EngineSettings> {
  const draft = serviceOf(entered);
  const adapter = ADAPTERS[draft.kind];
  const link = new Link({ ...draft, timeoutSeconds: PROBE_SECONDS }, adapter, '', signal);
  const service = { ...draft, ...(await adapter.probe(link, draft)), addedAt: Date.now() };
  await writeService(home, service);
  return settingsOf(service);
}

export async function listEngineSettings(home: string): Promise<EngineSettings[]> {
  const local = { uploads: false, bills: false, hasKey: false };
  const models = installedModels(home).map((name): EngineSettings => {
    return { ...local, name, kind: 'model', model: MODELS[name].repository, operations: MODELS[name].operations };
  });
  const builtIn: EngineSettings = { ...local, name: BUILT_IN.name, kind: 'builtin', operations: BUILT_IN.operations };
  return [builtIn, ...models, ...(await readServices(home)).map(settingsOf)];
}

/** Deletes a service with its key, or a model with its files. */
export async function removeEngine(home: string, name: string): Promise<void> {
  if (name === BUILT_IN.name) throw fail('invalid_arguments', 'The built-in engine cannot be removed.');
  const removed = await (isModelName(name) ? uninstallModel(home, name) : deleteService(home, name));
  if (!removed) throw fail('invalid_arguments', `No engine is named "${name}". See: tabbrush engine list`);
}

function settingsOf(service: Service): EngineSettings {
  const { name, operations, uploads, bills } = engineOf(service);
  const { kind, url, model, key } = service;
  return { name, operations, uploads, bills, kind, url, model, hasKey: key !== undefined };
}

function serviceOf(entered: NewEngine): Service {
  const { data, error } = newEngine.safeParse(entered);
  if (!data) throw invalid(error.issues.map(({ path, message }) => `${path.join()}: ${message}`).join('; '));
  const { kind, name = kind, key, workflow } = data;
  const { title, bills, defaultUrl, defaultModel } = ADAPTERS[kind];
  const { model = defaultModel, timeoutSeconds = kind === 'comfyui' ? 900 : MOST_SECONDS } = data;

  const url = new URL(data.url ?? defaultUrl);
  if (url.username || url.password || url.search) {
    throw invalid('The address must have no password or query in it. Give "user:password" as the key instead.');
  }
  if (bills && !key) throw invalid(`${title} needs an API key.`);
  if (bills && url.protocol === 'http:' && !isLoopback(url.href)) {
    throw invalid('The key would cross the network unencrypted. Use an https:// address.');
  }
  if ((kind === 'comfyui') !== (workflow !== undefined)) {
    throw invalid(workflow ? 'Only ComfyUI takes a workflow.' : 'ComfyUI needs a workflow, saved with Export (API).');
  }
  if (model && (kind === 'comfyui' || kind === 'iopaint')) throw invalid(`Choose the model in ${title} itself.`);
  if (timeoutSeconds > (kind === 'comfyui' ? 86_400 : MOST_SECONDS)) {
    throw invalid(`The time-out is at most ${MOST_SECONDS} seconds, or a day for ComfyUI.`);
  }
  // People paste a server's address with or without the version that its API has in the path.
  const path = url.pathname.replace(/\/+$/, '') || new URL(defaultUrl).pathname.replace(/\/$/, '');
  const parsed = workflow === undefined ? undefined : parseWorkflow(workflow);
  return {
    name,
    kind,
    url: url.origin + path,
    key,
    model,
    workflow: parsed,
    timeoutSeconds,
    followsPrompts: true,
    addedAt: 0,
  };
}

function invalid(message: string): Error {
  return fail('invalid_arguments', message);
}
