import { attempt, fail, unwrap, type Outcome } from '../protocol/errors';
import type { FileCenterArguments, FileCenterMethod, FileCenterResult } from '../protocol/file-center';

/** Not a cookie, which the browser would also send to every other port of this machine. */
const TOKEN = 'token';

async function post<T>(method: string, secret: string | null, args: object, signal?: AbortSignal): Promise<T> {
  const headers = { Authorization: `Bearer ${secret}`, 'Content-Type': 'application/json' };
  const response = await fetch(`/api/${method}`, { method: 'POST', headers, body: JSON.stringify(args), signal }).catch(
    () => Promise.reject(fail('hub_unavailable', 'The hub does not answer.', { reason: 'offline' })),
  );
  if (!response.headers.get('Content-Type')?.includes('json')) throw new Error(await response.text());
  // JSON drops the value of a method that returns nothing, which `unwrap` then gives as undefined.
  return unwrap((await response.json()) as Outcome<T>);
}

/** A spent ticket leaves any earlier token as it is. */
export async function enter(ticket: string): Promise<void> {
  const token = await attempt(() => post<string>('enter', ticket, {}));
  if ('value' in token) localStorage.setItem(TOKEN, token.value);
}

export function call<M extends FileCenterMethod>(
  method: M,
  args: FileCenterArguments<M>,
  signal?: AbortSignal,
): Promise<FileCenterResult<M>> {
  return post(method, localStorage.getItem(TOKEN), args, signal);
}

export const pictureUrl = (fileKey: string): string => `/assets/${fileKey}.png`;
export const thumbnailUrl = (fileKey: string): string => `/thumbnails/${fileKey}.webp`;
