import type { Binary } from './binary';
import { attempt, fail, unwrap, type Outcome, type TabBrushError } from './errors';

/** A side's methods, as a map from each name to a function from its parameters to its result. */
export type Methods<M> = { [K in keyof M]: (params: never) => unknown };

export interface Caller {
  /** Aborts when the caller cancels or the connection ends. */
  signal: AbortSignal;
  report(progress: number): void;
}

export type Handlers<M extends Methods<M>> = {
  [K in keyof M]: (params: Parameters<M[K]>[0], caller: Caller) => ReturnType<M[K]> | Promise<ReturnType<M[K]>>;
};

type Message =
  | { type: 'call'; id?: number; method: string; body: unknown }
  | { type: 'value' | 'failure' | 'progress'; id: number; body: unknown }
  | { type: 'cancel'; id: number; body?: undefined };

export interface Transport {
  /** Sends the parts as one binary message. */
  send(head: Uint8Array<ArrayBuffer>, blob?: Binary): void;
  wrap(bytes: Uint8Array<ArrayBuffer>): Binary;
}

/**
 * Calls in both directions over one socket. A message is the length of its JSON, the JSON, and the bytes of the body's
 * `blob` field, which start on a multiple of four so that they can be read as whole pixels in place.
 */
export class Peer<Remote extends Methods<Remote>> {
  private readonly lifetime = new AbortController();
  readonly closed = this.lifetime.signal;
  private handlers: Record<string, (params: never, caller: Caller) => unknown> = {};
  private lastId = 0;
  private readonly waiting = new Map<number, { settle(outcome: Outcome<unknown>): void; report?(n: number): void }>();
  private readonly serving = new Map<number, AbortController>();

  constructor(private readonly transport: Transport) {}

  serve<Local extends Methods<Local>>(handlers: Handlers<Local>): void {
    this.handlers = handlers;
  }

  async call<K extends keyof Remote & string>(
    method: K,
    params: Parameters<Remote[K]>[0],
    { signal, report }: Partial<Caller> = {},
  ): Promise<ReturnType<Remote[K]>> {
    this.closed.throwIfAborted();
    signal?.throwIfAborted();
    const id = ++this.lastId;
    const cancel = (): void => this.send({ type: 'cancel', id });
    signal?.addEventListener('abort', cancel);
    const outcome = await new Promise<Outcome<unknown>>((settle) => {
      this.waiting.set(id, { settle, report });
      this.send({ type: 'call', id, method, body: params });
    });
    this.waiting.delete(id);
    signal?.removeEventListener('abort', cancel);
    return unwrap(outcome) as ReturnType<Remote[K]>;
  }

  /** A call whose answer nobody needs. */
  notify<K extends keyof Remote & string>(method: K, params: Parameters<Remote[K]>[0]): void {
    this.send({ type: 'call', method, body: params });
  }

  /** Throws on bytes that are no message. What a closed socket still had in its buffer is dropped. */
  receive(bytes: Uint8Array<ArrayBuffer>): void {
    if (this.closed.aborted) return;
    const end = 4 + new DataView(bytes.buffer, bytes.byteOffset, 4).getUint32(0);
    const message = JSON.parse(new TextDecoder().decode(bytes.subarray(4, end))) as Message & { binary?: true };
    if (message.binary) Object.assign(message.body as object, { blob: this.transport.wrap(bytes.subarray(end)) });
    if (message.type === 'call') void this.answer(message.id, message.method, message.body);
    else if (message.type === 'cancel') this.serving.get(message.id)?.abort(fail('cancelled', 'Cancelled.'));
    else if (message.type === 'progress') this.waiting.get(message.id)?.report?.(message.body as number);
    else this.waiting.get(message.id)?.settle({ [message.type]: message.body } as Outcome<unknown>);
  }

  /** The socket has ended: every call in either direction fails with `reason`. */
  close(reason: TabBrushError): void {
    this.lifetime.abort(reason);
    for (const { settle } of this.waiting.values()) settle({ failure: reason.failure });
    for (const call of this.serving.values()) call.abort(reason);
  }

  private async answer(id: number | undefined, method: string, params: unknown): Promise<void> {
    const call = new AbortController();
    const report = (body: number): void => void (id !== undefined && this.send({ type: 'progress', id, body }));
    if (id !== undefined) this.serving.set(id, call);
    const outcome = await attempt(() => {
      if (!Object.hasOwn(this.handlers, method)) throw fail('internal_error', 'That call is not allowed here.');
      return this.handlers[method](params as never, { signal: call.signal, report });
    });
    if (id === undefined) return;
    this.serving.delete(id);
    if ('failure' in outcome) this.send({ type: 'failure', id, body: outcome.failure });
    else this.send({ type: 'value', id, body: outcome.value });
  }

  private send(message: Message): void {
    if (this.closed.aborted) return;
    const blob = (message.body as { blob?: Binary } | undefined)?.blob;
    const plain = blob ? { ...message, binary: true, body: { ...(message.body as object), blob: undefined } } : message;
    const json = new TextEncoder().encode(JSON.stringify(plain));
    const head = new Uint8Array(4 + Math.ceil(json.length / 4) * 4).fill(' '.charCodeAt(0));
    new DataView(head.buffer).setUint32(0, head.length - 4);
    head.set(json, 4);
    this.transport.send(head, blob);
  }
}
