import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { appendFile, cp, mkdir, mkdtemp, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { split } from 'shlex';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import project from '../../package.json';
import { pairBrowser, shareTab } from '../../scripts/stage/browser';
import { PROGRAM, ROOT } from '../../scripts/stage/paths';
import { Harness, Shared, useHarness } from '../support/harness';
import { PLAIN_EDITOR } from '../support/page-ui';
import { pixelAt, readPixels } from '../support/pixels';

const INSPECTOR = join(ROOT, 'node_modules/@modelcontextprotocol/inspector-cli/build');
const TOOLS = ['list_sessions', 'select_region', 'request_edit', 'undo', 'export', 'view', 'wait_edit', 'edit_object'];
const CORNER = { x: 0, y: 0, width: 0.5, height: 0.5 };
const BLUE = { operation: 'fill', color: '#0000ff' };

/** Runs a Node.js program, and gives its output and exit code. */
function node(args, env, cwd?) {
  const running = promisify(execFile)(process.execPath, args, { env: { ...process.env, ...env }, cwd });
  return running.then(
    ({ stdout }) => ({ stdout, code: 0 }),
    (failure) => failure,
  );
}

describe('the package, away from the checkout', () => {
  const harness = new Harness();
  let folder;

  /** What npm would install, with no network: the listed files, and none of the development packages. */
  async function install(name) {
    const root = join(folder, name);
    for (const path of ['package.json', ...project.files].filter((file) => existsSync(join(ROOT, file)))) {
      await cp(join(ROOT, path), join(root, path), { recursive: true });
    }
    for (const dependency of Object.keys(project.dependencies)) {
      await mkdir(join(root, 'node_modules', dependency, '..'), { recursive: true });
      await symlink(join(ROOT, 'node_modules', dependency), join(root, 'node_modules', dependency), 'junction');
    }
    return { root, run: (command, env = harness.env) => node([join(root, project.bin.tabbrush), command], env) };
  }

  /** The server that each printed configuration would start. */
  function launchesIn(printed) {
    const after = (client) => printed.match(new RegExp(`${client}: .*\\n\\n +(.*)`))[1];
    const fromCommand = (line) => {
      const words = split(line);
      const [command, ...args] = words.slice(words.indexOf('--') + 1);
      return { command, args, env: Object.fromEntries([words[words.indexOf('--env') + 1].split('=')]) };
    };
    return [
      fromCommand(after('Claude Code')),
      fromCommand(after('Codex')),
      JSON.parse(after('Claude Desktop')).mcpServers.tabbrush,
      JSON.parse(after('Cursor')).mcpServers.tabbrush,
      JSON.parse(after('VS Code')).servers.tabbrush,
    ];
  }

  beforeAll(async () => {
    folder = await realpath(await mkdtemp(join(tmpdir(), "tabbrush it's $here ")));
    await harness.start({ browser: false, home: join(folder, 'home') });
    await harness.agent.close();
  });
  afterAll(async () => {
    await harness.stop();
    await rm(folder, { recursive: true, force: true });
  });

  test('what setup prints is enough for the main job, and doctor names each step that is left', async () => {
    const { run } = await install('first');
    const nextStep = async () => (await run('doctor')).stdout.match(/^(?:todo|FAIL) +(.+?) {2}.*\n +→ (.*)/m)?.slice(1);
    expect(await nextStep()).toEqual(['Extension', expect.stringContaining('tabbrush setup')]);
    const { stdout } = await run('setup');
    expect(await nextStep()).toEqual(['Browser', expect.stringContaining('tabbrush pair')]);

    const browser = await harness.addBrowser({}, { paired: false });
    await browser.uninstallExtension([...(await browser.extensions()).keys()][0]);
    const id = await browser.installExtension(stdout.match(/"Load unpacked".*\n\n +(.*)/)[1]);
    await browser.waitForTarget((target) => target.url() === `chrome-extension://${id}/welcome.html`);
    const page = await harness.open(PLAIN_EDITOR, browser);
    await pairBrowser(page, stdout.match(/(\w{4}-){5}\w{4}/)[0]);
    expect(await nextStep()).toEqual(['Agent', expect.stringContaining('MCP client')]);

    const [launch, ...others] = launchesIn(stdout);
    for (const other of others) expect(other).toMatchObject(launch);
    const client = new ClientV1({ name: 'Version 1', version: '1.0.0' });
    await client.connect(new TransportV1(launch));
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(expect.arrayContaining(TOOLS));
    await shareTab(page, 'Version 1');
    expect(await nextStep()).toBeUndefined();

    const call = async (name, args) => JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
    const tab = new Shared({ call }, page, (await call('list_sessions', {})).sessions[0]);
    await tab.edit({ region: CORNER }, BLUE);
    expect(pixelAt(await tab.exportPixels(), 10, 10)).toEqual([0, 0, 255, 255]);
    expect(await tab.call('undo')).toMatchObject({ changed: true });
    await client.close();
    await browser.close();
  }, 180_000);

  test('an upgrade that is installed elsewhere renews the same extension folder', async () => {
    const [older, newer] = [await install('older'), await install('newer')];
    await writeFile(join(older.root, '.output/chrome-mv3/retired.js'), '');
    await appendFile(join(newer.root, '.output/chrome-mv3/background.js'), '// newer');
    const folderIn = ({ stdout }) => stdout.match(/"Load unpacked".*\n\n +(.*)/)[1];
    const extension = folderIn(await older.run('setup'));
    expect(await newer.run('doctor')).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAIL +Extension/) });

    const upgraded = await newer.run('setup');
    expect(upgraded.stdout).toContain('press its reload button');
    expect(folderIn(upgraded)).toBe(extension);
    expect(await readFile(join(extension, 'background.js'), 'utf8')).toMatch(/\/\/ newer$/);
    expect(existsSync(join(extension, 'retired.js'))).toBe(false);
    expect((await newer.run('doctor')).code).toBe(0);
  });

  test('doctor fails, with a cure, on a missing native module and an unusable data folder', async () => {
    const { root, run } = await install('broken');
    await rm(join(root, 'node_modules/libsql'));
    const { code, stdout } = await run('doctor', { TABBRUSH_HOME: join(root, 'package.json') });
    expect(code).toBe(1);
    expect(stdout).toMatch(/FAIL +Program .*\n +→ Install TabBrush again/);
    expect(stdout).toMatch(/FAIL +Data folder .*\n +→ .*TABBRUSH_HOME/);
  });
});

describe("the MCP Inspector's command-line mode", () => {
  const harness = useHarness();

  async function inspect(...args) {
    const server = [process.execPath, PROGRAM, 'mcp', '--agent', 'Inspector'];
    const { stdout, stderr } = await node([join(INSPECTOR, 'index.js'), ...server, ...args], harness.env, INSPECTOR);
    expect(stdout, stderr).not.toBe('');
    return JSON.parse(stdout);
  }
  async function call(name, args) {
    const pairs = Object.entries(args).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    const { content } = await inspect('--method', 'tools/call', '--tool-name', name, '--tool-arg', ...pairs);
    return JSON.parse(content[0].text);
  }

  test('lists the tools, and edits and exports with a new server for each call', async () => {
    const { tools } = await inspect('--method', 'tools/list');
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(TOOLS));

    // The Inspector is gone after each call, so another client of the same name and folder receives the grant.
    const holder = await harness.addAgent('Inspector', INSPECTOR);
    const { sessionId } = await harness.share(await harness.open(PLAIN_EDITOR), holder);
    await holder.close();
    expect(await call('select_region', { sessionId, region: CORNER })).toMatchObject({ selected: true });
    expect(await call('request_edit', { sessionId, ...BLUE })).toMatchObject({ edited: true });
    const { path } = await call('export', { sessionId });
    expect(pixelAt(await readPixels(path), 10, 10)).toEqual([0, 0, 255, 255]);
  });
});
