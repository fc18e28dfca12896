// The hub's process. Whichever command first needs it starts it, and hears over IPC how that went.
import { homePath } from '../../src/home/paths';
import { startHub } from '../../src/hub/start';
import { attempt } from '../../src/protocol/errors';

process.title = 'tabbrush-hub';
process.umask(0o077);
// The log is in the data folder, and a full disk must not end the hub.
process.stderr.on('error', () => undefined);
const outcome = await attempt(() => startHub(homePath()));
const isRunning = 'value' in outcome && outcome.value;
// The command may have gone by now, which is no reason to stop.
process.send?.(outcome, () => (isRunning ? process.connected && process.disconnect() : process.exit()));
