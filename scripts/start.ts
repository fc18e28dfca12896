// `npm start`: a paired browser on a real editor, for a person to try, or with `--demo` for an agent to play in.
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { failureOf } from '../src/protocol/errors';
import { playDemo } from './demo';
import { tabbrush } from './stage/agent';
import { launchBrowser, openEditor, pairBrowser } from './stage/browser';
import { PROGRAM } from './stage/paths';
import { EDITOR_PAGE, serveSite } from './stage/site';

const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

function howToConnect(): string {
  const home = process.env.TABBRUSH_HOME;
  const server = { command: process.execPath, args: [PROGRAM, 'mcp'], ...(home && { env: { TABBRUSH_HOME: home } }) };
  return `TabBrush is running, and the browser is paired.

1. Add this server to your MCP client ("node dist/cli.js setup" prints the steps for each client):

${JSON.stringify({ mcpServers: { tabbrush: server } }, null, 2)}

2. In the browser, open TabBrush from the extensions menu and press "Share with …".
3. Ask your agent: "Remove the dandelion at the lower right, and export the picture."
`;
}

async function start(): Promise<void> {
  const { demo } = parseArgs({ options: { demo: { type: 'boolean' } } }).values;
  const browser = await launchBrowser({ headless: !hasDisplay });
  const site = await serveSite();
  try {
    const page = await openEditor(browser, site.origin + EDITOR_PAGE);
    await pairBrowser(page, await tabbrush(['pair']));
    console.log(howToConnect());
    if (demo) return console.log(await playDemo(page, hasDisplay ? 1200 : 0));
    if (!hasDisplay) console.log('There is no display, so the browser is hidden. "npm start -- --demo" needs none.');
    console.log('Close the browser, or press Ctrl+C, to finish.');
    await once(browser.process()!, 'exit');
  } finally {
    await browser.close();
    site.close();
  }
}

await start().catch((error: unknown) => {
  console.error(failureOf(error).message);
  process.exit(1);
});
