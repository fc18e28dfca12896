// Declares the commands. Each loads its own code only when it runs, so that all of them start fast.
import { Command } from 'commander';
import { description, version } from '../../package.json';
import { failureOf } from '../protocol/errors';
import { addEditCommand } from './edit-command';
import { addEngineCommand } from './engine-command';

export async function runProgram(): Promise<void> {
  const program = new Command('tabbrush').description(description).version(version);
  program
    .command('mcp')
    .description('Serve the MCP tools on standard input and output')
    .option('--agent <name>', 'the name that the popup shows, in place of the one the client reports')
    .action(async ({ agent }: { agent?: string }) => (await import('../mcp/server')).serveMcp(agent));
  program
    .command('setup')
    .description('Print the extension folder, a pairing code, and the configuration for each MCP client')
    .action(async () => (await import('./setup')).setup());
  program
    .command('doctor')
    .description('Check each link from the program to a shared tab, and say how to mend it')
    .action(async () => (await import('./doctor')).doctor());
  program
    .command('pair')
    .description('Print a one-time code that pairs a browser')
    .action(async () => (await import('./hub-commands')).pair());
  program
    .command('files')
    .description('Open File Center, and print a link to it')
    .option('--no-open', 'only print the link')
    .action(async (options: { open: boolean }) => (await import('./files')).files(options));
  program
    .command('stop')
    .description('Stop the hub')
    .action(async () => (await import('./hub-commands')).stop());
  addEditCommand(program);
  addEngineCommand(program);

  await program.parseAsync().catch((error: unknown) => {
    console.error(`tabbrush: ${failureOf(error).message}`);
    process.exitCode = 1;
  });
}
