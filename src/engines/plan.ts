import type { EditOptions, EngineInfo, Operation } from '../protocol/edit';
import { fail } from '../protocol/errors';
import type { EditRun, Engine } from './engine';
import { LOCAL_OPERATIONS } from './local/run';
import { refuseStrayOptions } from './options';
import { localEngines, serviceEngines } from './registry';

/** An edit that is ready to run. The prompt and the key are closed over, so a plan is safe to log. */
export interface EditPlan {
  operation: Operation;
  engine: string;
  uploads: boolean;
  bills: boolean;
  run: EditRun;
}

export async function planEdit(options: EditOptions, home: string): Promise<EditPlan> {
  const operation = options.operation ?? (await operationAskedFor(options.prompt));
  refuseStrayOptions(options, operation);
  const engine = await chooseEngine(operation, options.engine, home);
  const run = await engine.prepare(operation, options);
  return { operation, engine: engine.name, uploads: engine.uploads, bills: engine.bills, run };
}

export async function listEngines(home: string): Promise<EngineInfo[]> {
  // Damaged settings must not hide the sessions. An edit that needs a service reports them.
  const engines = [...localEngines(home), ...(await serviceEngines(home).catch(() => []))];
  return engines.map(({ name, operations, uploads, bills }) => ({ name, operations, uploads, bills }));
}

async function operationAskedFor(prompt = ''): Promise<Operation> {
  if (!prompt.trim()) {
    throw fail('invalid_arguments', `Give an operation (${LOCAL_OPERATIONS.join(', ')}), or a prompt.`);
  }
  const { localIntent } = await import('./intent');
  return localIntent(prompt) ?? 'generate';
}

async function chooseEngine(operation: Operation, name: string | undefined, home: string): Promise<Engine> {
  const offers = (engine: Engine): boolean => engine.operations.includes(operation);
  const fits = (engine: Engine): boolean => offers(engine) && (name === undefined || engine.name === name);
  const local = localEngines(home);
  const nearby = local.find(fits);
  if (nearby) return nearby;

  const engines = [...local, ...(await serviceEngines(home))];
  const chosen = engines.find(fits);
  if (chosen) return chosen;
  const choices = engines.map((engine) => `${engine.name} (${engine.operations.join(', ')})`).join('; ');
  const problem =
    name === undefined ? 'This edit needs a generative engine.' : `"${name}" cannot do ${operation} here.`;
  const advice = engines.some(offers)
    ? ''
    : ' The user can add one in a terminal: tabbrush engine add openai|gemini|comfyui|a1111|iopaint';
  throw fail('engine_unavailable', `${problem} These work now: ${choices}.${advice}`);
}
