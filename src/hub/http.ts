import { open, type FileHandle } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { abortable } from '../protocol/abort';
import type { Hub } from './context';

/** Any other name is a page that has pointed its own domain at this machine. */
export function isOwnHost({ port }: Hub, host: string | undefined): boolean {
  return host === `127.0.0.1:${port}` || host === `localhost:${port}`;
}

export function assetUrl({ port }: Hub, fileKey: string): string {
  return `http://127.0.0.1:${port}/assets/${fileKey}.png`;
}

/** A link that works once. What a browser's link opens ends when that browser is unpaired. */
export function fileCenterUrl({ port, access }: Hub, browserId?: string): string {
  return `http://127.0.0.1:${port}/#ticket=${access.newTicket({ browserId })}`;
}

/** Through one buffer. A stream takes a new one for each part, which leaves an idle hub tens of megabytes heavier. */
async function send(file: FileHandle, response: ServerResponse): Promise<void> {
  const buffer = Buffer.allocUnsafe(2 ** 18);
  const closed = new AbortController();
  response.once('close', () => closed.abort());
  for (let length; !response.destroyed && (length = (await file.read(buffer)).bytesRead) > 0;) {
    const part = buffer.subarray(0, length);
    await abortable(new Promise((resolve) => response.write(part, resolve)), closed.signal);
  }
}

export function createApp(hub: Hub): Hono<{ Bindings: HttpBindings }> {
  const { projects, pictures } = hub.store;
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(async (context, next) =>
    isOwnHost(hub, context.req.header('host')) ? next() : context.text('Forbidden', 403),
  );
  app.get('/alive', (context) => context.body(null, 204));
  app.get('/assets/:name{[0-9a-f]+\\.png}', async (context) => {
    const revision = projects.revision(context.req.param('name').replace('.png', ''));
    const file = revision && (await open(pictures.pathOf(revision.hash)).catch(() => undefined));
    if (!file) return context.notFound();
    const { incoming, outgoing } = context.env;
    try {
      outgoing.writeHead(200, {
        'Content-Type': 'image/png',
        'Content-Length': (await file.stat()).size,
        // A deleted revision must not live on in a cache.
        'Cache-Control': 'no-store',
        'X-Content-Type-Options': 'nosniff',
      });
      if (incoming.method === 'GET') await send(file, outgoing);
      outgoing.end();
    } catch {
      outgoing.destroy();
    } finally {
      await file.close();
    }
    return RESPONSE_ALREADY_SENT;
  });
  // Most hubs never show File Center, so it is loaded when it is first asked for.
  let fileCenter: Promise<Hono> | undefined;
  app.all('*', async ({ req }) => {
    fileCenter ??= import('./file-center/app').then(({ createFileCenter }) => createFileCenter(hub));
    return (await fileCenter).fetch(req.raw);
  });
  return app;
}
