// A real MCP client on `tabbrush mcp`.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Client, type CallToolResult } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { PROGRAM } from './paths';

export type Environment = Record<string, string>;
export type Json = Record<string, unknown>;
type CallOptions = Parameters<Client['callTool']>[1];

function environmentWith(extra: Environment): Environment {
  return { ...(process.env as Environment), ...extra };
}

/** Runs a `tabbrush` command and returns what it printed. */
export async function tabbrush(args: string[], env: Environment = {}): Promise<string> {
  const { stdout } = await promisify(execFile)(process.execPath, [PROGRAM, ...args], { env: environmentWith(env) });
  return stdout.trim();
}

export class Agent {
  private constructor(
    readonly name: string,
    readonly client: Client,
    readonly transport: StdioClientTransport,
  ) {}

  static async start(name: string, env: Environment = {}, cwd?: string): Promise<Agent> {
    const args = [PROGRAM, 'mcp'];
    const transport = new StdioClientTransport({ command: process.execPath, args, env: environmentWith(env), cwd });
    const client = new Client({ name, version: '1.0.0' });
    await client.connect(transport);
    return new Agent(name, client, transport);
  }

  /** The tool's answer as it came, with its first block parsed. */
  async answer(name: string, args: Json = {}, options?: CallOptions): Promise<CallToolResult & { json: Json }> {
    const result = await this.client.callTool({ name, arguments: args }, options);
    return { ...result, json: JSON.parse((result.content[0] as { text: string }).text) as Json };
  }

  /** The result of a call that must succeed. */
  async call<T = Json>(name: string, args: Json = {}, options?: CallOptions): Promise<T> {
    const { isError, json } = await this.answer(name, args, options);
    if (isError) throw new Error(`${name} failed: ${JSON.stringify(json)}`);
    return json as T;
  }

  close(): Promise<void> {
    return this.client.close();
  }
}
