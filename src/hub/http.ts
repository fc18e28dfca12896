import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { Hono } from 'hono';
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

export function createApp(hub: Hub): Hono {
  const { projects, pictures } = hub.store;
  const app = new Hono();
  app.use(async (context, next) =>
    isOwnHost(hub, context.req.header('host')) ? next() : context.text('Forbidden', 403),
  );
  app.get('/alive', (context) => context.body(null, 204));
  app.get('/assets/:name{[0-9a-f]+\\.png}', async (context) => {
    const revision = projects.revision(context.req.param('name').replace('.png', ''));
    const file = revision && (await open(pictures.pathOf(revision.hash)).catch(() => undefined));
    if (!file) return context.notFound();
    const { size } = await file.stat();
    return context.body(Readable.toWeb(file.createReadStream({ highWaterMark: 2 ** 20 })) as ReadableStream, 200, {
      'Content-Type': 'image/png',
      'Content-Length': String(size),
      // A deleted revision must not live on in a cache.
      'Cache-Control': 'no-store',
      'X-Content-Type-Options': 'nosniff',
    });
  });
  // Most hubs never show File Center, so it is loaded when it is first asked for.
  let fileCenter: Promise<Hono> | undefined;
  app.all('*', async ({ req }) => {
    fileCenter ??= import('./file-center/app').then(({ createFileCenter }) => createFileCenter(hub));
    return (await fileCenter).fetch(req.raw);
  });
  return app;
}
