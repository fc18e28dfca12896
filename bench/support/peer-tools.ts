// The browser-automation tools, each behind a real MCP client, at their defaults and at their fastest.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import devtools from 'chrome-devtools-mcp/package.json' with { type: 'json' };
import type { Environment, Json } from '../../scripts/stage/agent';
import { findBrowser, QUIET_FLAGS } from '../../scripts/stage/browser';
import { ROOT } from '../../scripts/stage/paths';

type ToolCall = [name: string, args: Json];

export interface PeerKind {
  name: string;
  tuned: boolean;
  /** Its command line, given a scratch folder whose `out` receives downloads. */
  command(folder: string): string[];
  navigate(url: string): ToolCall;
  /** `body` is that of an async function. */
  evaluate(body: string): ToolCall;
  screenshot: ToolCall;
}

const VIEWPORT = '1280x757';

function playwright(tuned: boolean): PeerKind {
  const fast = ['--timeout-settle', '0', '--snapshot-mode', 'none', '--codegen', 'none', '--no-webmcp'];
  return {
    name: `Playwright MCP${tuned ? ', tuned' : ''}`,
    tuned,
    command: (folder) => [
      join(ROOT, 'node_modules/@playwright/mcp/cli.js'),
      ...['--headless', '--isolated', '--executable-path', findBrowser(), '--viewport-size', VIEWPORT],
      ...['--output-dir', join(folder, 'out'), ...QUIET_FLAGS.filter((flag) => flag === '--no-sandbox')],
      ...(tuned ? fast : []),
    ],
    navigate: (url) => ['browser_navigate', { url }],
    evaluate: (body) => ['browser_evaluate', { function: `async () => { ${body} }` }],
    screenshot: ['browser_take_screenshot', { type: tuned ? 'jpeg' : 'png' }],
  };
}

function chromeDevtools(tuned: boolean): PeerKind {
  return {
    name: `chrome-devtools-mcp${tuned ? ', tuned' : ''}`,
    tuned,
    command(folder) {
      const preferences = {
        download: { default_directory: join(folder, 'out') },
        profile: { default_content_setting_values: { automatic_downloads: 1 } },
      };
      mkdirSync(join(folder, 'profile/Default'), { recursive: true });
      writeFileSync(join(folder, 'profile/Default/Preferences'), JSON.stringify(preferences));
      return [
        join(ROOT, 'node_modules/chrome-devtools-mcp', devtools.bin['chrome-devtools-mcp']),
        ...['--headless', '--executablePath', findBrowser(), '--userDataDir', join(folder, 'profile')],
        ...['--viewport', VIEWPORT, '--no-usage-statistics', '--no-performance-crux', '--no-page-id-routing'],
        ...QUIET_FLAGS.map((flag) => `--chromeArg=${flag}`),
        ...(tuned ? ['--slim'] : []),
      ];
    },
    navigate: (url) => (tuned ? ['navigate', { url }] : ['navigate_page', { url }]),
    evaluate: (body) =>
      tuned
        ? ['evaluate', { script: `(async () => { ${body} })()` }]
        : ['evaluate_script', { function: `async () => { ${body} }` }],
    screenshot: [tuned ? 'screenshot' : 'take_screenshot', {}],
  };
}

export const PEER_KINDS = [playwright(false), playwright(true), chromeDevtools(false), chromeDevtools(true)];

/** Starts an MCP server on Node, and returns its client and the size of its tool list. */
export async function connect(args: string[], env: Environment, cwd?: string): Promise<[Client, number]> {
  const client = new Client({ name: 'Bench start', version: '1.0.0' });
  const all = { ...(process.env as Environment), ...env };
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: all, cwd, stderr: 'ignore' }));
  return [client, Buffer.byteLength(JSON.stringify(await client.listTools()))];
}

export class PeerTool {
  private constructor(
    readonly kind: PeerKind,
    private readonly folder: string,
    private readonly client: Client,
    readonly listBytes: number,
  ) {}

  static async start(kind: PeerKind): Promise<PeerTool> {
    const folder = mkdtempSync(join(tmpdir(), 'tabbrush-peer-'));
    mkdirSync(join(folder, 'out'));
    const env = { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1', CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1' };
    return new PeerTool(kind, folder, ...(await connect(kind.command(folder), env, folder)));
  }

  async call([name, args]: ToolCall): Promise<void> {
    const { isError, content } = await this.client.callTool({ name, arguments: args });
    if (isError) throw new Error(`${this.kind.name}: ${JSON.stringify(content).slice(0, 500)}`);
  }

  evaluate(body: string): Promise<void> {
    return this.call(this.kind.evaluate(body));
  }

  /** Waits until a downloaded PNG is whole, and returns its size. Nothing waits for it to reach the disk. */
  async downloaded(name: string): Promise<number> {
    for (const end = Date.now() + 60_000; Date.now() < end; await sleep(2)) {
      const file = await open(join(this.folder, 'out', name)).catch(() => undefined);
      if (!file) continue;
      const { size } = await file.stat();
      const { buffer } = await file.read(Buffer.alloc(8), 0, 8, Math.max(0, size - 8)).finally(() => file.close());
      if (buffer.includes('IEND')) return size;
    }
    throw new Error(`${this.kind.name} never saved ${name}.`);
  }

  async close(): Promise<void> {
    await this.client.close();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
