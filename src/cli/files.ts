import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import open from 'open';
import writeFile from 'write-file-atomic';
import { connectHub } from '../home/hub-client';
import { homePath } from '../home/paths';

/** Other users can read a browser's command line. So it names only a file of the owner's, which holds the link. */
async function openPrivately(url: string): Promise<void> {
  const path = join(homePath(), 'file-center.html');
  const page = `<!doctype html><title>TabBrush</title><meta http-equiv="refresh" content="0; url=${url}">`;
  await writeFile(path, page, { mode: 0o600, fsync: false });
  await open(pathToFileURL(path).href);
}

export async function files(options: { open: boolean }): Promise<void> {
  const { peer, socket } = await connectHub(homePath());
  const newLink = async (): Promise<string> => (await peer.call('fileCenter', {})).url;
  try {
    console.error(
      `${options.open ? 'If File Center does not open, use' : 'Open'} this link. It works once, for a few minutes.`,
    );
    console.log(await newLink());
    // With no browser to be had, the printed link is the way in.
    if (options.open) await openPrivately(await newLink()).catch(() => undefined);
  } finally {
    socket.close();
  }
}
