import { rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import satisfies from 'semver/functions/satisfies';
import { engines, version } from '../../package.json';
import { connectHub } from '../home/hub-client';
import { ensureFolder, homePath } from '../home/paths';
import { within } from '../protocol/abort';
import { failureOf } from '../protocol/errors';
import type { HubReport } from '../protocol/hub';
import { BROWSERS, copyState, extensionFolder } from './setup-extension';

export interface Finding {
  state: 'ok' | 'todo' | 'broken';
  found: string;
  cure?: string;
}

/** How long browsers and agents get to return to a hub that has only just started. */
const RETURN_MS = 2000;
const ANSWER_MS = 10_000;

const ok = (found: string): Finding => ({ state: 'ok', found });
const todo = (found: string, cure: string): Finding => ({ state: 'todo', found, cure });
const broken = (found: string, cure: string): Finding => ({ state: 'broken', found, cure });

/** A check that throws has found its link broken, and `cure` then applies. */
export const LOCAL_CHECKS: { link: string; cure: string; check(): Promise<Finding> }[] = [
  {
    link: 'Node.js',
    cure: 'Install a newer Node.js, then install TabBrush again and run "tabbrush setup".',
    async check() {
      if (satisfies(process.version, engines.node, { includePrerelease: true })) return ok(process.version);
      throw new Error(`This is ${process.version}, and TabBrush needs ${engines.node}.`);
    },
  },
  {
    link: 'Program',
    cure: 'Install TabBrush again on this computer, without --omit=optional: its native modules are per system.',
    async check() {
      await Promise.all([import('sharp'), import('libsql')]);
      return ok(`TabBrush ${version}`);
    },
  },
  {
    link: 'Data folder',
    cure: 'Free some disk space, make the folder writable, or set TABBRUSH_HOME to another.',
    async check() {
      const home = ensureFolder(homePath());
      const probe = join(home, `doctor-${process.pid}.tmp`);
      await writeFile(probe, 'probe').finally(() => rm(probe, { force: true }));
      // Windows has no such bits. There the folder takes the access list of the user's profile.
      const isOpen = process.platform !== 'win32' && ((await stat(home)).mode & 0o077) !== 0;
      return isOpen ? todo(`Other users can enter ${home}`, `Run: chmod 700 "${home}"`) : ok(home);
    },
  },
  {
    link: 'Extension',
    cure: 'Then run "tabbrush setup".',
    async check() {
      const states = BROWSERS.map(copyState);
      if (states.includes('stale')) {
        const cure = 'Run "tabbrush setup", then reload TabBrush on the browser\'s extensions page.';
        return broken('The unpacked copy is of another version, or damaged.', cure);
      }
      if (states[0] === 'current') return ok(extensionFolder('chrome'));
      return todo('Not unpacked yet.', 'Run "tabbrush setup", unless you loaded the extension from elsewhere.');
    },
  },
  {
    link: 'Engines',
    cure: 'Mend or delete that file, then add the engine again with "tabbrush engine add".',
    async check() {
      const { listEngineSettings } = await import('../engines/settings');
      const all = await listEngineSettings(homePath());
      const generates = all.some(({ operations }) => operations.includes('generate'));
      const names = all.map(({ name }) => name).join(', ');
      return ok(generates ? names : `${names} (free-form prompts need one more: "tabbrush engine add")`);
    },
  },
];

async function askHub(): Promise<HubReport> {
  const { peer, socket } = await connectHub(homePath());
  const silent = (): never => {
    throw new Error('The hub does not answer.');
  };
  try {
    for (const end = Date.now() + RETURN_MS; ; await sleep(100)) {
      const hub = await within(ANSWER_MS, peer.call('status', {}), silent);
      if (hub.pairedBrowsers === 0 || hub.connectedBrowsers > 0 || Date.now() > end) return hub;
    }
  } finally {
    socket.terminate();
  }
}

export async function hubFinding(): Promise<{ finding: Finding; hub?: HubReport }> {
  try {
    const hub = await askHub();
    if (hub.version === version) return { hub, finding: ok(`127.0.0.1:${hub.port}, process ${hub.pid}`) };
    return {
      hub,
      finding: broken(`Version ${hub.version} is running.`, 'Run "tabbrush stop", and restart your agent.'),
    };
  } catch (error) {
    const cure = `Mend what failed above, if anything; else see ${join(homePath(), 'hub.log')}.`;
    return { finding: broken(failureOf(error).message.replace(' Run "tabbrush doctor".', ''), cure) };
  }
}

export const CHAIN_CHECKS: { link: string; check(hub: HubReport): Finding }[] = [
  {
    link: 'Browser',
    check({ pairedBrowsers, connectedBrowsers }) {
      if (connectedBrowsers > 0) return ok(`${connectedBrowsers} connected`);
      if (pairedBrowsers === 0) return todo('None is paired.', 'Run "tabbrush pair", and enter the code in the popup.');
      const cure = 'Open the browser and the TabBrush popup. If it stays offline, pair again with "tabbrush pair".';
      return todo(`${pairedBrowsers} paired, but none is connected.`, cure);
    },
  },
  {
    link: 'Agent',
    check({ agents }) {
      if (agents.length > 0) return ok(agents.map(({ name }) => name).join(', '));
      return todo('None is connected.', 'Add TabBrush to your MCP client as "tabbrush setup" shows, and restart it.');
    },
  },
  {
    link: 'Shared tab',
    check({ sessions }) {
      if (sessions > 0) return ok(`${sessions} shared`);
      return todo(
        'None is shared.',
        'Open a picture in your editor, click TabBrush, and press "Share with" your agent.',
      );
    },
  },
];
