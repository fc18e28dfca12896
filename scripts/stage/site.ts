import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { ROOT } from './paths';

export const EDITOR_PAGE = '/assets/demo/index.html';

export interface Site {
  origin: string;
  /** Serves `body` at `path` from now on, and returns its URL. */
  put(path: string, body: string | Uint8Array, type: string): string;
  close(): void;
}

/** Serves the project's editor pages, and the packages that they load, on loopback. */
export async function serveSite(): Promise<Site> {
  const added = new Map<string, Blob>();
  const app = new Hono();
  app.use(async ({ req }, next) => (added.has(req.path) ? new Response(added.get(req.path)) : next()));
  for (const folder of ['assets', 'node_modules', 'test/pages', 'bench/pages']) {
    app.use(`/${folder}/*`, serveStatic({ root: ROOT }));
  }
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false }) as Server;
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    put(path, body, type) {
      added.set(path, new Blob([body as BlobPart], { type }));
      return origin + path;
    },
    close: () => server.close().closeAllConnections(),
  };
}
