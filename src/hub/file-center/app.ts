// File Center over HTTP: the page, its thumbnails, and the door to its API.
import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { refuse } from '../../projects/manage';
import { attempt, fail } from '../../protocol/errors';
import { fileCenterArguments, type FileCenterMethod } from '../../protocol/file-center';
import type { Hub } from '../context';
import { createMethods } from './methods';

const PAGE_FOLDER = fileURLToPath(new URL('file-center', import.meta.url));
/** Above the largest ComfyUI workflow that an engine may have. */
const BODY_BYTES = 16 * 2 ** 20;

const [SELF, NONE] = [["'self'"], ["'none'"]];
const headers = secureHeaders({
  contentSecurityPolicy: {
    ...{ defaultSrc: NONE, baseUri: NONE, formAction: NONE, frameAncestors: NONE },
    ...{ scriptSrc: SELF, styleSrc: SELF, imgSrc: SELF, connectSrc: SELF },
    requireTrustedTypesFor: ["'script'"],
  },
  xFrameOptions: 'DENY',
  referrerPolicy: 'same-origin',
  strictTransportSecurity: false,
});

function secretOf({ req }: Context): string {
  return req.header('authorization')?.replace(/^Bearer /, '') ?? '';
}

function signedOut(context: Context): Response {
  const { failure } = refuse('signed_out', 'Open File Center again, from the popup or with "tabbrush files".');
  return context.json({ failure }, 401);
}

async function argumentsOf({ req }: Context, method: FileCenterMethod): Promise<object> {
  // Neither the parser's message nor a value is repeated, since the body may hold a key.
  const { data, error } = fileCenterArguments[method].safeParse(await req.json().catch(() => undefined));
  if (data) return data;
  throw fail(
    'invalid_arguments',
    error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`).join('. '),
  );
}

export function createFileCenter(hub: Hub): Hono {
  const { projects, thumbnails, sweeper } = hub.store;
  const methods = createMethods(hub);
  const app = new Hono();
  app.use(headers, (context, next) => {
    // What was deleted must not live on in a cache.
    context.header('Cache-Control', 'no-store');
    return next();
  });

  // As with an asset URL, the revision's random key is the secret.
  app.get('/thumbnails/:name{[0-9a-f]+\\.webp}', async (context) => {
    const hash = projects.revision(context.req.param('name').replace('.webp', ''))?.hash;
    const bytes = hash && (await thumbnails.read(hash, () => sweeper.isUsed(hash)).catch(() => undefined));
    return bytes ? context.body(new Uint8Array(bytes), 200, { 'Content-Type': 'image/webp' }) : context.notFound();
  });

  app.use('/api/*', async (context, next) => {
    const isOwnPage = context.req.header('origin') === `http://${context.req.header('host')}`;
    return isOwnPage ? next() : context.text('Forbidden', 403);
  });
  app.post('/api/enter', (context) => {
    const token = hub.access.redeem(secretOf(context));
    return token ? context.json({ value: token }) : signedOut(context);
  });
  app.post(
    '/api/:method',
    async (context, next) => (hub.access.visitorOf(secretOf(context)) ? next() : signedOut(context)),
    bodyLimit({ maxSize: BODY_BYTES }),
    async (context) => {
      const method = context.req.param('method') as FileCenterMethod;
      if (!Object.hasOwn(methods, method)) return context.notFound();
      const caller = { ...hub.access.visitorOf(secretOf(context)), signal: context.req.raw.signal };
      return context.json(
        await attempt(async () => methods[method]((await argumentsOf(context, method)) as never, caller)),
      );
    },
  );

  app.get('*', serveStatic({ root: PAGE_FOLDER }));
  return app;
}
