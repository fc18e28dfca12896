import type { Command } from 'commander';
import type { AddFlags } from './engine';

export function addEngineCommand(program: Command): void {
  const engine = program.command('engine').description('add, list or remove edit engines and local models');
  engine
    .command('add')
    .description('test a service and store it, or install a local model')
    .argument('<kind>', 'openai, gemini, comfyui, a1111 (also Forge) or iopaint; or the local models lama or sam')
    .option('--name <name>', 'what to call it (default: its kind)')
    .option('--url <address>', "the server's address (default: the service's usual one)")
    .option('--model <name>', 'openai, gemini, a1111: the model or checkpoint')
    .option('--workflow <file>', 'comfyui: an inpainting workflow, saved with Export (API)')
    .option('--timeout <seconds>', 'how long one request may take', Number)
    .option('--key-env <variable>', 'copy the key from this environment variable')
    .option('--ask-key', 'ask for a key, or read it from standard input (openai and gemini always do)')
    .option('--from <folder>', 'lama, sam: take the weights from this folder, not from the model hub')
    .action(async (kind: string, flags: AddFlags) => (await import('./engine')).add(kind, flags));
  engine
    .command('list')
    .description('show the engines, and which of them upload or bill')
    .action(async () => (await import('./engine')).list());
  engine
    .command('remove')
    .description('delete a service with its key, or a model with its files')
    .argument('<name>')
    .action(async (name: string) => (await import('./engine')).remove(name));
}
