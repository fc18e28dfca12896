// What each MCP client needs in order to start `tabbrush mcp`.
import { quote } from 'shlex';
import { homePath } from '../home/paths';
import { packagePath } from './setup-extension';

export interface ServerLaunch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface ClientSetup {
  client: string;
  /** What to do with `text`. */
  how: string;
  text: string;
}

/** Whole paths, since an app that was started from the desktop does not have the shell's PATH or variables. */
export function serverLaunch(): ServerLaunch {
  const env = process.env.TABBRUSH_HOME ? { TABBRUSH_HOME: homePath() } : undefined;
  return { command: process.execPath, args: [packagePath('dist/cli.js'), 'mcp'], env };
}

function shellLine(words: string[]): string {
  // Double quotes are what cmd and PowerShell share, and no Windows path holds one.
  const forWindows = (word: string): string => (/^[\w-]+$/.test(word) ? word : `"${word}"`);
  return words.map(process.platform === 'win32' ? forWindows : quote).join(' ');
}

export function clientSetups(launch: ServerLaunch): ClientSetup[] {
  const { command, args, env = {} } = launch;
  const variables = Object.entries(env).flatMap(([name, value]) => ['--env', `${name}=${value}`]);
  const add = (...words: string[]): string => shellLine([...words, 'tabbrush', ...variables, '--', command, ...args]);
  const json = (key: string, server: object): string => JSON.stringify({ [key]: { tabbrush: server } });
  const typed = { type: 'stdio', ...launch };
  return [
    { client: 'Claude Code', how: 'run', text: add('claude', 'mcp', 'add', '--scope', 'user') },
    { client: 'Codex', how: 'run', text: add('codex', 'mcp', 'add') },
    {
      client: 'Claude Desktop',
      how: 'merge into claude_desktop_config.json (Settings > Developer > Edit Config)',
      text: json('mcpServers', launch),
    },
    { client: 'Cursor', how: 'merge into ~/.cursor/mcp.json', text: json('mcpServers', typed) },
    {
      client: 'VS Code',
      how: 'merge into mcp.json (the command "MCP: Open User Configuration")',
      text: json('servers', typed),
    },
  ];
}
