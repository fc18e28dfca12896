// TabBrush beside Playwright MCP and chrome-devtools-mcp, on the same editor and photographs. The peers get a page that
// exposes its editor, and change and save the picture in a single call.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { button, inPopup } from '../scripts/stage/browser';
import { PROGRAM } from '../scripts/stage/paths';
import { medianOf, medianTime, restedTime, Table, time } from './support/measure';
import { connect, PEER_KINDS, PeerTool, type PeerKind } from './support/peer-tools';
import { colourOf, photograph, regionOf, SIZES, type Megapixels } from './support/photographs';
import { share, toolsOf, withStudio, type Studio } from './support/studio';

const MEGAPIXELS = (process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 12, 48]) as Megapixels[];
const RUNS = { 1: 15, 12: 9, 48: 3 };
const CALLS = 101;
const STARTS = 5;
const FIRSTS = 3;
/** Lets a page that has just loaded finish drawing, and a browser that has just closed leave the processor. */
const REST_MS = 1500;
const US = 'TabBrush';

const table = new Table('Median ms');
const row = {
  job: (megapixels: number) => `Select, fill, export, ${megapixels} MP`,
  firstJob: (megapixels: number) => `The first time, ${megapixels} MP`,
  file: (megapixels: number) => `Its file, MB, ${megapixels} MP`,
  first: 'Share and first export, 12 MP',
  start: 'Start to tools/list',
  list: 'tools/list, bytes',
};

async function timeJob(name: string, megapixels: Megapixels, job: (run: number) => Promise<unknown>): Promise<void> {
  const first = await time(() => job(RUNS[megapixels] + 1));
  table.set(row.job(megapixels), name, await restedTime(RUNS[megapixels], job));
  table.set(row.firstJob(megapixels), name, first);
}

async function measureTabBrush(studio: Studio, photos: Map<Megapixels, Buffer>): Promise<void> {
  const { agent } = studio;
  for (const [megapixels, photo] of photos) {
    const page = await studio.openEditor(photo);
    const tools = await share(page, agent);
    await sleep(REST_MS);
    let path = '';
    const job = async (run: number): Promise<void> => {
      await tools('select_region', { region: regionOf(run) });
      await tools('request_edit', { operation: 'fill', color: colourOf(run) });
      ({ path } = await tools<{ path: string }>('export'));
    };
    await timeJob(US, megapixels, job);
    table.set(row.file(megapixels), US, statSync(path).size / 1e6);
    if (megapixels === 12) {
      table.set('view or screenshot', US, await restedTime(9, () => tools('view')));
      table.set(
        'select_region',
        US,
        await medianTime(CALLS, (run) => tools('select_region', { region: regionOf(run) })),
      );
      table.set('list_sessions', US, await medianTime(CALLS, () => agent.call('list_sessions')));
    }
    await page.close();
  }
  const first = await medianOf(FIRSTS, async (run) => {
    const page = await studio.openEditor(await photograph(12, run + 1));
    const took = await inPopup(page, async (popup) => {
      const shareButton = await popup.waitForSelector(button(`Share with ${agent.name}`));
      await sleep(REST_MS);
      return time(async () => {
        await shareButton!.click();
        while ((await agent.call<{ sessions: unknown[] }>('list_sessions')).sessions.length === 0) await sleep(2);
        await (
          await toolsOf(agent)
        )('export');
      });
    });
    await page.close();
    return took;
  });
  table.set(row.first, US, first);
  await measureStart(US, async () => {
    const [client, listBytes] = await connect([PROGRAM, 'mcp'], studio.env);
    return { listBytes, close: () => client.close() };
  });
}

async function measureStart(name: string, start: () => Promise<Pick<PeerTool, 'listBytes' | 'close'>>): Promise<void> {
  const took = await medianOf(STARTS, async () => {
    const before = performance.now();
    const server = await start();
    const after = performance.now();
    table.set(row.list, name, server.listBytes);
    await server.close();
    return after - before;
  });
  table.set(row.start, name, took);
}

const save = (name: string): string => `
  const blob = await new Promise((done) => canvas.lowerCanvasEl.toBlob(done));
  Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: '${name}' }).click();`;

function fill(run: number): string {
  const { x, y, width, height } = regionOf(run);
  return `
    const [w, h] = [canvas.width, canvas.height];
    const box = { left: ${x} * w, top: ${y} * h, width: ${width} * w, height: ${height} * h };
    canvas.add(new fabric.Rect({ ...box, fill: '${colourOf(run).replace(/ /g, ',')}' })).renderAll();`;
}

async function measurePeer(studio: Studio, kind: PeerKind, photos: Map<Megapixels, Buffer>): Promise<void> {
  const peer = await PeerTool.start(kind);
  let files = 0;
  async function load(photo: Buffer, megapixels: Megapixels): Promise<void> {
    await peer.call(kind.navigate(studio.editorUrl(photo, { exposed: true })));
    await peer.evaluate(`
      window.canvas = editor._graphics.getCanvas();
      while (canvas.width !== ${SIZES[megapixels][0]}) await new Promise((done) => setTimeout(done, 50));`);
    await sleep(REST_MS);
  }
  async function changeAndSave(change: string): Promise<number> {
    const name = `picture-${++files}.png`;
    await peer.evaluate(change + save(name));
    return peer.downloaded(name);
  }
  try {
    for (const [megapixels, photo] of photos) {
      await load(photo, megapixels);
      let bytes = 0;
      await timeJob(kind.name, megapixels, async (run) => (bytes = await changeAndSave(fill(run))));
      table.set(row.file(megapixels), kind.name, bytes / 1e6);
      if (megapixels !== 12) continue;
      table.set('view or screenshot', kind.name, await restedTime(9, () => peer.call(kind.screenshot)));
      const call = await medianTime(kind.tuned ? CALLS : 5, () => peer.evaluate('return canvas.width;'));
      for (const tool of ['select_region', 'list_sessions']) table.set(tool, kind.name, call);
    }
    const first = await medianOf(FIRSTS, async (run) => {
      await load(await photograph(12, run + 1), 12);
      return time(() => changeAndSave(''));
    });
    table.set(row.first, kind.name, first);
  } finally {
    await peer.close();
  }
  await measureStart(kind.name, () => PeerTool.start(kind));
}

await withStudio(async (studio) => {
  const photos = new Map<Megapixels, Buffer>();
  for (const megapixels of MEGAPIXELS) photos.set(megapixels, await photograph(megapixels));
  await measureTabBrush(studio, photos);
  for (const kind of PEER_KINDS) await measurePeer(studio, kind, photos);
});
table.print();
