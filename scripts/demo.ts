import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import { Agent, type Json } from './stage/agent';
import { shareTab } from './stage/browser';

const AGENT = 'Demo agent';
/** A box around the seed head at the lower right of the sample photograph. */
const SEED_HEAD = { x: 0.755, y: 0.665, width: 0.15, height: 0.235 };

/** Plays the whole flow as an agent would, and returns the exported file's path. `pause` lets a person follow it. */
export async function playDemo(page: Page, pause: number): Promise<string> {
  const agent = await Agent.start(AGENT);
  async function step<T = Json>(tool: string, args: Json = {}): Promise<T> {
    const result = await agent.call<T>(tool, args);
    console.log(`→ ${tool} ${JSON.stringify({ ...args, sessionId: undefined })}\n  ${JSON.stringify(result)}`);
    await sleep(pause);
    return result;
  }
  try {
    await shareTab(page, AGENT);
    const { sessions } = await step<{ sessions: { sessionId: string }[] }>('list_sessions');
    const [{ sessionId }] = sessions;
    await step('select_region', { sessionId, subject: { box: SEED_HEAD }, grow: 14 });
    await step('request_edit', { sessionId, operation: 'pixelate' });
    await step('undo', { sessionId });
    await step('select_region', { sessionId, previous: true });
    await step('request_edit', { sessionId, operation: 'remove' });
    return (await step<{ path: string }>('export', { sessionId })).path;
  } finally {
    await agent.close();
  }
}
