// A stand-in for a paid image service, which answers only when the test says so.
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import sharp from 'sharp';
import { tabbrush } from '../../scripts/stage/agent';

export const SERVICE_KEY = 'sk-test-heron-5521';

export class SlowService {
  private server;
  private waiting = new Map();

  /** Adds itself to the harness's hub with the real command. */
  async start(harness) {
    const app = new Hono().basePath('/v1');
    app.get('/models/:id', (context) => context.json({ id: context.req.param('id') }));
    app.post('/images/edits', async (context) => {
      const { prompt, size } = await context.req.parseBody();
      const status = await new Promise((answer) => {
        this.waiting.get(prompt)({
          finish: () => answer(200),
          refuse: () => answer(500),
          gone: context.req.raw.signal,
        });
      });
      if (status !== 200) return context.json({ error: { message: 'The service is overloaded.' } }, status);
      const [width, height] = size.split('x').map(Number);
      const picture = sharp({ create: { width, height, channels: 3, background: '#ff00ff' } }).png();
      const data = [{ b64_json: (await picture.toBuffer()).toString('base64') }];
      return context.json({ data, usage: { output_tokens: 100 } });
    });
    this.server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
    await once(this.server, 'listening');
    const url = `http://127.0.0.1:${this.server.address().port}/v1`;
    await tabbrush(['engine', 'add', 'openai', '--url', url, '--key-env', 'KEY'], { ...harness.env, KEY: SERVICE_KEY });
    return this;
  }

  /**
   * Starts an edit of `selection`, and resolves once the service has the request. `result` is the JSON that the agent
   * gets in the end, and `gone` aborts if the hub hangs up.
   */
  async holdEdit(tab, selection, options?) {
    const prompt = `paint a heron ${crypto.randomUUID()}`;
    if (selection) await tab.call('select_region', selection);
    const arrival = new Promise((arrived) => this.waiting.set(prompt, arrived));
    const answer = tab.agent.answer('request_edit', { sessionId: tab.sessionId, prompt }, options);
    const result = answer.then(({ json }) => json);
    const early = result.then((json) => Promise.reject(new Error(`The edit ended early: ${JSON.stringify(json)}`)));
    return { ...(await Promise.race([arrival, early])), result, prompt };
  }

  close() {
    this.server?.close().closeAllConnections();
  }
}
