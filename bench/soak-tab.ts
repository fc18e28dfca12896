// One agent on one tab of the soak. It keeps its own account of the canvas, from nothing but the answers it gets.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import type { Agent, Json } from '../scripts/stage/agent';

export interface Wish {
  tool: string;
  region: { x: number; y: number; width: number; height: number };
  operation: string;
  angle: number;
}

/** All that an edit, an object edit or an undo changes on the page. */
interface Canvas {
  patches: number;
  angle: number;
}

/** Past this many steps the agent undoes, so that the document itself does not grow. */
const MOST_STEPS = 6;
/** Calls time out on the client after this long, which fails the soak. */
const HANG_MS = 60_000;

export class SoakTab {
  /** The stored revisions that it was told of. */
  readonly fileKeys: string[] = [];
  readonly outcomes = new Map<string, number>();
  calls = 0;
  longestMs = 0;
  private readonly history: Canvas[] = [{ patches: 0, angle: 0 }];
  private sessionId?: string;
  private squareId?: string;
  private hasMask = false;
  private revision = 1;

  constructor(
    readonly agent: Agent,
    readonly page: Page,
  ) {}

  async step({ tool, region, operation, angle }: Wish): Promise<void> {
    const now = this.history.at(-1)!;
    const isFull = this.history.length > MOST_STEPS;
    if (tool === 'list_sessions' || !this.sessionId) await this.findSession();
    else if (tool === 'select_region' || (tool === 'request_edit' && !this.hasMask)) {
      this.hasMask = !(await this.call('select_region', { region })).code || this.hasMask;
    } else if (tool === 'view' || !this.squareId) {
      const { objects = [] } = (await this.call('view')) as { objects?: { objectId: string; type: string }[] };
      this.squareId ??= objects.find(({ type }) => /rect/i.test(type))?.objectId;
    } else if (tool === 'export') this.acknowledge(await this.call('export'));
    else if (tool === 'undo' || isFull) {
      if ((await this.change('undo', {}))?.changed) this.history.pop();
    } else if (tool === 'edit_object') {
      const turned = { ...now, angle: (now.angle + angle) % 360 };
      if (await this.change(tool, { objectId: this.squareId, angle: turned.angle })) this.history.push(turned);
    } else if (
      await this.change(tool, { operation, ...(operation === 'fill' && { color: `hsl(${angle} 90% 50%)` }) })
    ) {
      this.history.push({ ...now, patches: now.patches + 1 });
      this.hasMask = false;
    }
    const actual = await this.page.evaluate(`({
      patches: canvas.getObjects('image').length,
      angle: Math.round(canvas.getObjects('rect')[0].angle),
    })`);
    assert.deepEqual(actual, this.history.at(-1), `After ${tool}, the canvas is not as the answers said.`);
  }

  /** The result of a change if it was made, however late that became known. */
  private async change(tool: string, args: Json): Promise<Json | undefined> {
    let answer = await this.call(tool, args);
    const { editId } = answer;
    const wasApplied = answer.applied;
    while (answer.applied === 'unknown' || answer.applied === true) {
      await this.findSession();
      answer = await this.call('wait_edit', { editId });
    }
    if (wasApplied === true) assert.equal(answer.code, undefined, 'A change that was applied was later denied.');
    if (wasApplied) this.count(`settled as ${answer.code ? 'not applied' : 'applied'}`);
    this.acknowledge(answer);
    return answer.code ? undefined : answer;
  }

  private acknowledge({ revision, fileKey, imageKey }: Json): void {
    if (typeof revision !== 'number') return;
    assert.ok(revision > this.revision, 'A revision number was used again.');
    this.revision = revision;
    this.fileKeys.push(String(fileKey ?? imageKey));
  }

  private async findSession(): Promise<void> {
    for (const end = Date.now() + HANG_MS; Date.now() < end; await sleep(100)) {
      const { sessions = [] } = (await this.call('list_sessions')) as { sessions?: { sessionId: string }[] };
      this.sessionId = sessions[0]?.sessionId;
      if (this.sessionId) return;
    }
    assert.fail('The grant did not get a new session.');
  }

  private async call(tool: string, args: Json = {}): Promise<Json> {
    const start = performance.now();
    const { json } = await this.agent.answer(tool, { sessionId: this.sessionId, ...args }, { timeout: HANG_MS });
    this.longestMs = Math.max(this.longestMs, performance.now() - start);
    this.calls++;
    const { code = 'ok' } = json;
    const isExpected = code === 'ok' || code === 'disconnected' || (code === 'cancelled' && tool === 'wait_edit');
    assert.ok(isExpected, `${tool} gave ${JSON.stringify(json)}`);
    this.count(code);
    if (code === 'disconnected') this.sessionId = undefined;
    return json;
  }

  private count(outcome: string): void {
    this.outcomes.set(outcome, (this.outcomes.get(outcome) ?? 0) + 1);
  }
}
