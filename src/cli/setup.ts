import { version } from '../../package.json';
import { connectHub } from '../home/hub-client';
import { homePath } from '../home/paths';
import { CODE_LIFETIME_MS } from '../protocol/pairing-code';
import { clientSetups, serverLaunch } from './setup-clients';
import { extensionFolder, installExtension } from './setup-extension';

function loadStep(): string {
  const wasStale = [installExtension('chrome'), installExtension('firefox')].includes('stale');
  const updated = `
   The extension's files were just updated. If it is loaded already, press its reload button; it stays paired.
`;
  return `1. Load the extension
${wasStale ? updated : ''}
   Chrome, Edge, Brave: open chrome://extensions, turn on Developer mode, press "Load unpacked" and choose

     ${extensionFolder('chrome')}

   Firefox: open about:debugging#/runtime/this-firefox, press "Load Temporary Add-on" and choose manifest.json in

     ${extensionFolder('firefox')}
`;
}

async function pairStep(): Promise<string> {
  const { peer, socket } = await connectHub(homePath());
  const [{ code }, hub] = await Promise.all([peer.call('pairingCode', {}), peer.call('status', {})]);
  socket.close();
  const otherVersion = `
   Version ${hub.version} of the hub is still running. Run "tabbrush stop" so that ${version} takes its place.
`;
  return `2. Pair the browser

   Enter this pairing code in the page that opens, or in the TabBrush popup:

     ${code}

   It works once, for ${CODE_LIFETIME_MS / 60_000} minutes. "tabbrush pair" prints another.
${hub.version === version ? '' : otherVersion}`;
}

function agentStep(): string {
  const clients = clientSetups(serverLaunch()).map(({ client, how, text }) => `   ${client}: ${how}\n\n     ${text}\n`);
  return `3. Connect your agent, then restart it\n\n${clients.join('\n')}`;
}

export async function setup(): Promise<void> {
  console.log(loadStep());
  console.log(await pairStep());
  console.log(agentStep());
  console.log(`4. Open a picture in your editor, click TabBrush in the toolbar, and press "Share with" your agent.

If a step fails, run "tabbrush doctor".`);
}
