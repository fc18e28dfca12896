// Declares the commands. Each loads its own code only when it runs, so that all of them start fast.
import { Command } from 'commander';
import { description, version } from '../../package.json';
import { failureOf } from '../protocol/errors';
import { addEditCommand } from './edit-command';
import { addEngineCommand } from './engine-command';

export async function runProgram(): Promise<void> {
  const program = new Command('tabbrush').description(description).version(version);
  addEditCommand(program);
  addEngineCommand(program);

  await program.parseAsync().catch((error: unknown) => {
    console.error(`tabbrush: ${failureOf(error).message}`);
    process.exitCode = 1;
  });
}
