import { once } from 'node:events';
import { connectHub, findHub } from '../home/hub-client';
import { homePath } from '../home/paths';

export async function pair(): Promise<void> {
  const { peer, socket } = await connectHub(homePath());
  console.log((await peer.call('pairingCode', {})).code);
  socket.close();
}

export async function stop(): Promise<void> {
  const hub = await findHub(homePath());
  if (!hub) return console.log('The hub is not running.');
  hub.peer.notify('stop', {});
  await once(hub.socket, 'close');
  console.log('The hub has stopped.');
}
