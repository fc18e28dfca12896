import { once } from 'node:events';
import { serve } from '@hono/node-server';
import sharp from 'sharp';
import { expect, onTestFinished } from 'vitest';
import { button } from './harness';

/** Opens File Center from the link that `tabbrush files` prints, at one project if an ID is given. */
export async function openFileCenter(harness, projectId?) {
  const page = await harness.open(await harness.cli('files', '--no-open'));
  await page.waitForSelector('h1');
  if (projectId) {
    await page.locator(`a[href$="${projectId}"]`).click();
    await page.waitForSelector('.revision');
  }
  return page;
}

export function textsOf(page, selector) {
  return page.$$eval(selector, (elements) => elements.map(({ textContent }) => textContent.trim()));
}

export function press(page, name, within = '') {
  return page.locator(`${within} ${button(name)}`.trim()).click();
}

export function expectText(page, selector, text) {
  return expect.poll(async () => (await textsOf(page, selector)).join('\n')).toContain(text);
}

/** Stands in for OpenAI, and paints everything green. While `hold` is a promise, it waits for that first. */
export async function mockPaidService(key) {
  const service = { url: '', requests: 0, hold: undefined };
  async function answer(request) {
    if (request.headers.get('authorization') !== `Bearer ${key}`) {
      return Response.json({ error: { message: 'Incorrect API key' } }, { status: 401 });
    }
    if (request.method === 'GET') return Response.json({ id: 'gpt-image-2' });
    const [width, height] = (await request.formData()).get('size').split('x').map(Number);
    service.requests++;
    await service.hold;
    const png = await sharp({ create: { width, height, channels: 3, background: 'green' } })
      .png()
      .toBuffer();
    return Response.json({ data: [{ b64_json: png.toString('base64') }], usage: { output_tokens: 1200 } });
  }
  const server = serve({ fetch: answer, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  service.url = `http://127.0.0.1:${server.address().port}/v1`;
  return service;
}
