import * as z from 'zod';
import { fail, type TabBrushError } from '../../protocol/errors';
import { throwIfCancelled } from '../workers';
import { scrub } from './scrub';
import type { Adapter, Service } from './service';

const MOST_REPLY_BYTES = 128 * 2 ** 20;

/** Where these services say what went wrong. Nothing else of a reply is shown, since it may echo the request. */
const errorReply = z.object({
  error: z.union([z.string(), z.object({ code: z.unknown().optional(), message: z.string().optional() })]).optional(),
  detail: z.union([z.string(), z.array(z.object({ msg: z.string() }))]).nullish(),
  errors: z.string().optional(),
  node_errors: z
    .record(z.string(), z.object({ errors: z.array(z.object({ message: z.string(), details: z.string() })) }))
    .catch({}),
});

/** The requests of one painting or one test, under one deadline. None is ever sent twice, since it may be billed. */
export class Link {
  private readonly deadline: AbortSignal;

  constructor(
    private readonly service: Service,
    private readonly adapter: Adapter,
    private readonly prompt = '',
    private readonly cancel?: AbortSignal,
  ) {
    this.deadline = AbortSignal.timeout(Math.ceil(service.timeoutSeconds * 1000));
  }

  /** A link that outlives this one's cancelling and deadline, for tidying up. */
  forCleanup(): Link {
    return new Link({ ...this.service, timeoutSeconds: 3 }, this.adapter, this.prompt);
  }

  /** `said` is the service's own text. */
  failure(reason: string, what: string, said = ''): TabBrushError {
    const quote = scrub(said, this.prompt, this.service.key);
    return fail('engine_failed', `${this.adapter.title} ${what}${quote ? `: ${quote}` : '.'}`, { reason });
  }

  /** A GET, or with a body a POST. */
  async bytes(path: string, body?: FormData | object): Promise<Buffer> {
    const { url, key } = this.service;
    const isJson = body !== undefined && !(body instanceof FormData);
    let response: Response;
    let bytes: Buffer;
    try {
      response = await fetch(url + path, {
        method: body ? 'POST' : 'GET',
        headers: { ...(key && this.adapter.authorize(key)), ...(isJson && { 'content-type': 'application/json' }) },
        body: isJson ? JSON.stringify(body) : body,
        // The picture and the key go only where the user said.
        redirect: 'manual',
        signal: this.cancel ? AbortSignal.any([this.cancel, this.deadline]) : this.deadline,
      });
      bytes = await readAll(response);
    } catch (error) {
      throwIfCancelled(this.cancel);
      throw this.brokenOff(error, body !== undefined);
    }
    if (!response.ok) throw this.refusal(response, bytes);
    return bytes;
  }

  async json<Reply>(schema: z.ZodType<Reply>, path: string, body?: FormData | object): Promise<Reply> {
    const reply = schema.safeParse(parseJson(await this.bytes(path, body)));
    if (!reply.success)
      throw this.failure('bad_reply', `should be at ${this.service.url}, but the reply is not one that it gives`);
    return reply.data;
  }

  private brokenOff(error: unknown, posted: boolean): TabBrushError {
    const { code = '' } = ((error as Error).cause ?? {}) as { code?: string };
    const unsure = posted && this.adapter.bills ? '. It may still bill for the request, which was not repeated' : '';
    if (error instanceof RangeError) return this.failure('bad_reply', 'sent a reply that is too large');
    if (this.deadline.aborted || /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(code)) {
      return this.failure('timeout', `timed out${unsure}`);
    }
    if (/^(UND_ERR_SOCKET|ECONNRESET|EPIPE)$/.test(code)) {
      return this.failure('connection_lost', `dropped the connection${unsure}`);
    }
    return this.failure('unreachable', `cannot be reached at ${this.service.url}`, code);
  }

  private refusal({ status, headers }: Response, bytes: Buffer): TabBrushError {
    const said = causeIn(bytes);
    const explain = (reason: string, what: string): TabBrushError =>
      this.failure(reason, `${what} (HTTP ${status})`, said);
    if (status < 400) return explain('redirected', 'redirected the request. Add the engine with its final address');
    if (status === 401 || status === 403) return explain('unauthorized', 'did not accept the key');
    if (status === 404) return explain('not_found', 'has no such API or model at this address');
    if (status === 429) {
      const wait = Number(headers.get('retry-after'));
      return explain(
        'rate_limited',
        `is at its rate limit or quota${wait ? `, and asks for a wait of ${wait} s` : ''}`,
      );
    }
    if (/moderation|content_policy|safety/i.test(said)) return explain('refused', 'refused the picture or the prompt');
    return explain('service_error', status < 500 ? 'rejected the request' : 'failed');
  }
}

async function readAll({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  await body?.pipeTo(
    new WritableStream({
      write(chunk) {
        if ((size += chunk.length) > MOST_REPLY_BYTES) throw new RangeError();
        chunks.push(chunk);
      },
    }),
  );
  return Buffer.concat(chunks);
}

function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

function causeIn(bytes: Buffer): string {
  const { data } = errorReply.safeParse(parseJson(bytes));
  if (!data) return '';
  const { error, detail, errors, node_errors } = data;
  return [
    typeof error === 'object' ? [error.code, error.message] : error,
    Array.isArray(detail) ? detail.map(({ msg }) => msg) : detail,
    errors,
    Object.values(node_errors).flatMap((node) => node.errors.map(({ message, details }) => `${message} ${details}`)),
  ]
    .flat()
    .filter((part) => typeof part === 'string' && part !== '')
    .join('; ');
}
