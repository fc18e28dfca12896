// The longest task on the page's main thread during each tool, at 12 MP, from the browser's own trace.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import { openEditor } from '../scripts/stage/browser';
import { medianOf, Table } from './support/measure';
import { colourOf, photograph, regionOf } from './support/photographs';
import { share, withStudio, type Studio, type Tools } from './support/studio';

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds. */
  dur?: number;
  args: { name?: string; src_func?: string; data?: { frames?: { processId: number }[] } };
}

const CASES = { Upright: 0, 'Turned 30°': 30 };
/** Covers what a tool leaves for the page to do after it has answered. */
const AFTERMATH_MS = 500;
const table = new Table('Longest task, ms');

/** The longest task that ran a script, and the longest in which the browser made a frame. */
async function longestTasks(page: Page, work: () => Promise<unknown>): Promise<{ script: number; frame: number }> {
  await page.tracing.start({ categories: ['-*', 'toplevel', 'disabled-by-default-devtools.timeline'] });
  await work().then(() => sleep(AFTERMATH_MS));
  const trace = new TextDecoder().decode(await page.tracing.stop());
  const { traceEvents: events } = JSON.parse(trace) as { traceEvents: TraceEvent[] };
  const pid = events.find(({ name }) => name === 'TracingStartedInBrowser')!.args.data!.frames![0].processId;
  const { tid } = events.find((event) => event.pid === pid && event.args.name === 'CrRendererMain')!;
  const longest = { script: 0, frame: 0 };
  for (const { name, dur = 0, args, ...thread } of events) {
    if (thread.pid !== pid || thread.tid !== tid || name !== 'ThreadControllerImpl::RunTask') continue;
    const kind = args.src_func?.includes('BeginMainFrame') ? 'frame' : 'script';
    longest[kind] = Math.max(longest[kind], dur / 1000);
  }
  return longest;
}

/** Reading a pixel makes the browser carry the drawing out, which it would otherwise put off until its next frame. */
const FABRIC_RENDER = `(() => {
  const start = performance.now();
  editor._graphics.getCanvas().toCanvasElement().getContext('2d').getImageData(0, 0, 1, 1);
  return performance.now() - start;
})()`;

async function measure(studio: Studio, column: string, angle: number): Promise<void> {
  const page = await openEditor(studio.browser, studio.editorUrl(await photograph(12, angle), { exposed: true }));
  if (angle) await page.evaluate(`editor.rotate(${angle})`);
  await sleep(1500);
  let tools: Tools;
  const edit = (run: number, args: object) => async (): Promise<unknown> => {
    await tools('select_region', { region: { ...regionOf(run), x: 0.3 + run / 20, y: 0.4 } });
    return tools('request_edit', { ...args });
  };
  const steps: Record<string, () => Promise<unknown>> = {
    'Share, and store the original': async () => (tools = await share(page, studio.agent)),
    'The first view': () => tools('view'),
    'The first fill': edit(0, { operation: 'fill', color: colourOf(0) }),
    fill: edit(1, { operation: 'fill', color: colourOf(1) }),
    blur: edit(2, { operation: 'blur' }),
    remove: edit(3, { operation: 'remove' }),
    view: () => tools('view'),
    undo: () => tools('undo'),
    export: () => tools('export'),
  };
  for (const [row, step] of Object.entries(steps)) {
    const { script, frame } = await longestTasks(page, step);
    table.set(row, `${column}: script`, script);
    table.set(row, `${column}: frame`, frame);
  }
  const render = await medianOf(5, () => page.evaluate(FABRIC_RENDER) as Promise<number>);
  table.set("Fabric's own render", `${column}: script`, render);
  await page.close();
}

await withStudio(async (studio) => {
  for (const [column, angle] of Object.entries(CASES)) await measure(studio, column, angle);
});
table.print();
