import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listEngines, planEdit } from '../../src/engines/plan';
import { SERVICE_KINDS } from '../../src/engines/services/service';
import { addEngine, listEngineSettings, removeEngine } from '../../src/engines/settings';
import { boxes, differences, draw, edited, failureFrom, pixel, scene, tempFolder } from '../support/edits';
import { KEY, mockService, RED, WORKFLOW } from '../support/services';

const PROMPT = 'a "purple" walrus $& wearing 帽子';
const image = draw(320, 200, scene);
const mask = boxes([200, 60, 60, 50]);

async function added(kind, entry = {}) {
  const [mock, home] = [await mockService(kind), tempFolder()];
  await addEngine(home, { ...mock.entry, ...entry });
  const costs = [];
  const edit = (options = { prompt: PROMPT }, hooks = {}, on = image, within = mask) =>
    edited(on, within, options, { home, onCost: (cost) => costs.push(cost), ...hooks });
  return { mock, home, costs, edit };
}

test.each(SERVICE_KINDS)('%s paints the masked area and nothing else', async (kind) => {
  const { mock, costs, edit } = await added(kind);
  const result = await edit();
  expect(pixel(result, 230, 85)).toEqual(RED);
  expect(differences(result, image, mask).outside).toBe(0);
  expect(mock.prompts).toEqual([expect.stringContaining(PROMPT)]);
  expect(costs).toEqual(['openai', 'gemini'].includes(kind) ? [{ amount: 1000, unit: 'tokens' }] : []);
});

test.each(['gpt-image-2', 'gpt-image-1.5'])(
  '%s gets a size that it takes, from a picture of a shape that it does not',
  async (model) => {
    const { edit } = await added('openai', { model });
    expect(pixel(await edit(undefined, {}, draw(400, 24, scene), boxes([20, 4, 380, 20])), 390, 20)).toEqual(
      RED.map((value) => expect.closeTo(value, -1)),
    );
  },
);

test('removing stays on this machine unless a service is named', async () => {
  const { home } = await added('openai');
  expect(await planEdit({ prompt: 'remove it' }, home)).toMatchObject({ engine: 'builtin', uploads: false });
  const plan = await planEdit({ prompt: PROMPT }, home);
  expect(plan).toMatchObject({ operation: 'generate', engine: 'openai', uploads: true, bills: true });
  expect(JSON.stringify(plan)).not.toMatch(/walrus|sk-test/);
});

describe('a failing service gives its cause, is asked once, and leaks nothing', () => {
  const echo = `Rejected ${JSON.stringify(PROMPT)} for ${KEY}`;
  const error = (status, code, headers?) => (c) => c.json({ error: { code, message: echo } }, status, headers);
  const json = (body) => (c) => c.json(body);
  const never = () => new Promise(() => {});
  const blackPng = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';

  test.each([
    ['openai', 'refused', error(400, 'moderation_blocked'), /moderation_blocked/],
    ['openai', 'rate_limited', error(429, 'rate_limit_exceeded', { 'retry-after': '7' }), /wait of 7 s/],
    ['openai', 'service_error', error(500, 'server_error'), /HTTP 500/],
    ['openai', 'redirected', (c) => c.redirect('/v1/images/edits', 307), /final address/],
    ['openai', 'connection_lost', (c) => c.env.incoming.socket.destroy() && never(), /not repeated/],
    ['openai', 'empty_reply', json({ data: [] }), /no picture/],
    ['openai', 'bad_image', json({ data: [{ b64_json: btoa(KEY) }] }), /cannot be read/],
    ['gemini', 'refused', json({ candidates: [{ finishReason: 'IMAGE_SAFETY' }] }), /IMAGE_SAFETY/],
    ['gemini', 'refused', json({ promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } }), /PROHIBITED_CONTENT/],
    ['gemini', 'text_only', json({ candidates: [{ content: { parts: [{ text: echo }] } }] }), /text only/],
    [
      'a1111',
      'service_error',
      (c) => c.json({ error: 'OutOfMemoryError', detail: '', errors: echo }, 500),
      /OutOfMemory/,
    ],
    ['a1111', 'bad_image', json({ images: [blackPng] }), /blank/],
    ['a1111', 'bad_reply', (c) => c.html(`<p>${echo}`), /not one that it gives/],
    [
      'iopaint',
      'service_error',
      (c) => c.json({ detail: [{ msg: 'Field required', input: echo }] }, 422),
      /Field required/,
    ],
  ])('%s: %s', async (kind, reason, answer, cause) => {
    const { mock, edit } = await added(kind);
    mock.answer = answer;
    const failure = await failureFrom(edit());
    expect(failure).toEqual({ code: 'engine_failed', reason, message: expect.stringMatching(cause) });
    expect(failure.message).not.toMatch(/purple|walrus|帽|0123456789/);
    expect(mock.posts).toHaveLength(1);
  });

  test('a time-out', async () => {
    const { mock, edit } = await added('openai', { timeoutSeconds: 0.3 });
    mock.answer = never;
    expect(await failureFrom(edit())).toMatchObject({ code: 'engine_failed', reason: 'timeout' });
    expect(mock.posts.length).toBeLessThan(2);
  });
});

test('a refusal that was billed still reports its cost', async () => {
  const { mock, costs, edit } = await added('gemini');
  mock.answer = (c) =>
    c.json({ candidates: [{ finishReason: 'IMAGE_SAFETY' }], usageMetadata: { totalTokenCount: 12 } });
  await failureFrom(edit());
  expect(costs).toEqual([{ amount: 12, unit: 'tokens' }]);
});

test("ComfyUI's own error is passed on, and a cancelled run is withdrawn", async () => {
  const { mock, edit } = await added('comfyui');
  const messages = [['execution_error', { exception_message: 'CUDA out of memory' }]];
  mock.history = { run: { outputs: {}, status: { status_str: 'error', messages } } };
  expect((await failureFrom(edit())).message).toMatch(/CUDA out of memory/);

  const cancel = new AbortController();
  mock.history = { toJSON: () => (cancel.abort(), {}) };
  expect((await failureFrom(edit(undefined, { signal: cancel.signal }))).code).toBe('cancelled');
  expect(mock.posts.slice(-2)).toEqual(['/queue', '/interrupt']);
});

test("an erasing model's result is never passed off as what the prompt asked for", async () => {
  const { mock, edit } = await added('iopaint');
  mock.erasesOnly = true;
  expect((await failureFrom(edit())).code).toBe('engine_unavailable');
  expect(mock.posts).toEqual([]);
});

test.runIf(process.env.IOPAINT_URL)('a real IOPaint server removes a spot', async () => {
  const home = tempFolder();
  await addEngine(home, { kind: 'iopaint', url: process.env.IOPAINT_URL });
  const [spot, clean] = [boxes([150, 90, 12, 12]), draw(321, 203, scene)];
  const spotted = await edited(clean, spot, { operation: 'fill', color: 'black' });
  const { inside, outside } = differences(
    await edited(spotted, spot, { operation: 'remove', engine: 'iopaint' }, { home }),
    clean,
    spot,
  );
  expect(inside).toBeLessThan(30);
  expect(outside).toBe(0);
});

describe('settings', () => {
  test('a key is stored owner-only, never listed, and deleted with its engine', async () => {
    const { home } = await added('openai', { name: 'work' });
    if (process.platform !== 'win32') expect(statSync(join(home, 'engines/work.json')).mode & 0o777).toBe(0o600);
    expect((await listEngineSettings(home))[1]).toMatchObject({ name: 'work', hasKey: true });
    expect(JSON.stringify([await listEngineSettings(home), await listEngines(home)])).not.toContain(KEY);
    await removeEngine(home, 'work');
    expect(readdirSync(join(home, 'engines'))).toEqual([]);
    expect(await listEngines(home)).toHaveLength(1);
  });

  test.each([
    ['openai', { key: 'sk-wrong-wrong' }, /did not accept the key/],
    ['openai', { key: '' }, /needs an API key/],
    ['openai', { name: '../up' }, /lower-case letters/],
    ['openai', { name: 'builtin' }, /taken/],
    ['a1111', { url: 'my-gpu' }, /starts with http/],
    ['a1111', { model: 'other' }, /no such checkpoint. It has: inpaint/],
    ['a1111', { kind: 'iopaint' }, /no such API/],
    ['comfyui', { workflow: '' }, /needs a workflow/],
    ['comfyui', { workflow: '{"nodes": [], "links": []}' }, /Export \(API\)/],
    ['comfyui', { workflow: JSON.stringify({ 1: WORKFLOW[1] }) }, /\{\{prompt\}\}/],
    [
      'comfyui',
      { workflow: JSON.stringify({ ...WORKFLOW, 9: { class_type: 'Fancy', inputs: {} } }) },
      /lacks nodes.*Fancy/,
    ],
  ])('%s with %j is not stored', async (kind, entry, message) => {
    const [mock, home] = [await mockService(kind), tempFolder()];
    expect((await failureFrom(addEngine(home, { ...mock.entry, ...entry }))).message).toMatch(message);
    expect(readdirSync(home)).toEqual([]);
  });

  test('damaged settings stop neither local edits nor their own removal, and are not quoted', async () => {
    const { home, edit } = await added('openai');
    writeFileSync(join(home, 'engines/openai.json'), `{"key": ${KEY}`);
    expect((await failureFrom(edit())).message).toBe(
      'The settings of "openai" are damaged. Run: tabbrush engine remove openai',
    );
    expect((await planEdit({ operation: 'blur' }, home)).engine).toBe('builtin');
    await removeEngine(home, 'openai');
    expect(await listEngineSettings(home)).toHaveLength(1);
  });
});
