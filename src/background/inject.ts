import browser from 'webextension-polyfill';
import { within } from '../protocol/abort';
import { unwrap } from '../protocol/errors';
import type { TabProbe } from '../protocol/popup';
import { CONTENT_MARK } from '../protocol/tab';
import type { DocumentAddress } from './grant-book';
import { TabLink } from './tab-link';

interface Survey {
  ready: boolean;
  origin: string;
  /** The origins of the frames that this one shows. */
  embeds: string[];
}
export type ReachedFrame = DocumentAddress & Survey;

/** A frame that hangs must not hide the canvases of the others. */
const PROBE_MS = 4000;

/** Runs in each frame's isolated world, so it may use nothing from this file. */
function survey(mark: string): Survey {
  const frames = [...document.querySelectorAll('iframe')];
  const roomy = frames.filter(({ src, clientWidth, clientHeight }) => {
    return /^https?:/.test(src) && Math.min(clientWidth, clientHeight) >= 200;
  });
  return { ready: mark in globalThis, origin, embeds: roomy.map(({ src }) => new URL(src).origin) };
}

/** Starts the page and content scripts in each frame of the tab that the extension may enter. */
export async function reachFrames(tabId: number): Promise<ReachedFrame[]> {
  const surveys = await browser.scripting.executeScript({
    target: { tabId, allFrames: true },
    injectImmediately: true,
    func: survey,
    args: [CONTENT_MARK],
  });
  const frames = surveys
    .filter(({ result }) => result)
    .map(({ frameId, result, ...ids }) => {
      return { tabId, frameId, documentId: (ids as { documentId?: string }).documentId, ...(result as Survey) };
    });
  const frameIds = frames.filter(({ ready }) => !ready).map(({ frameId }) => frameId);
  if (frameIds.length > 0) {
    const injection = { target: { tabId, frameIds }, injectImmediately: true };
    await browser.scripting.executeScript({ ...injection, files: ['/page.js'], world: 'MAIN' as never });
    await browser.scripting.executeScript({ ...injection, files: ['/tab.js'] });
  }
  return frames;
}

async function probeFrame(frame: ReachedFrame): Promise<Omit<TabProbe, 'closedFrames'>> {
  const link = new TabLink(frame);
  const unreachable = (): Omit<TabProbe, 'closedFrames'> => ({ canvases: [], problem: 'unreachable' });
  const probed = link.call(async (tab) => {
    const { canvases, problem } = unwrap(await tab.probe());
    const { frameId } = frame;
    return { problem, canvases: canvases.map(({ canvasId, width, height }) => ({ frameId, canvasId, width, height })) };
  });
  return within(PROBE_MS, probed, unreachable)
    .catch(unreachable)
    .finally(() => link.close());
}

export async function probeTab(tabId: number): Promise<TabProbe> {
  const frames = await reachFrames(tabId).catch(() => []);
  if (frames.length === 0) return { canvases: [], problem: 'restricted', closedFrames: [] };
  const probes = await Promise.all(frames.map(probeFrame));
  const canvases = probes.flatMap((probe) => probe.canvases).sort((a, b) => b.width * b.height - a.width * a.height);
  const embedded = new Set(frames.flatMap(({ embeds }) => embeds));
  const closedFrames = [...embedded].filter((origin) => !frames.some((frame) => frame.origin === origin));
  const problem = probes.find((probe) => probe.problem !== 'no_canvas')?.problem ?? 'no_canvas';
  return { canvases, closedFrames, ...(canvases.length === 0 && { problem }) };
}
