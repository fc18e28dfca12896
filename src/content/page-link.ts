import { wrap } from 'comlink';
import * as z from 'zod';
import { fail, TabBrushError } from '../protocol/errors';
import { pageResults, type PageArguments, type PageCommand, type PageResult } from '../protocol/page';
import { CONNECT_EVENT } from '../protocol/page-link';

// An extension's CSP forbids the code generation that zod would try.
z.config({ jitless: true });

/** The page may refuse or fail, but cannot speak for the user, the hub or an engine. */
const pageFailure = z.object({
  failure: z.object({
    code: z.enum(['browser_rejected', 'action_timeout', 'not_found', 'internal_error']).catch('browser_rejected'),
    message: z.string().transform((text) => text.slice(0, 500)),
    reason: z
      .string()
      .regex(/^\w{1,40}$/)
      .optional()
      .catch(undefined),
  }),
});

/** The way to the page script, which nothing here trusts. */
export class PageLink {
  private readonly remote: (command: PageCommand, args: object) => Promise<unknown>;

  constructor() {
    const { port1, port2 } = new MessageChannel();
    document.dispatchEvent(new MessageEvent(CONNECT_EVENT, { ports: [port2] }));
    this.remote = wrap<PageLink['remote']>(port1);
  }

  async call<C extends PageCommand>(command: C, args: PageArguments[C]): Promise<PageResult<C>> {
    const answer: unknown = await this.remote(command, args).catch(() => undefined);
    if (answer && typeof answer === 'object' && 'value' in answer) {
      const result = pageResults[command].safeParse(answer.value);
      if (result.success) return result.data as PageResult<C>;
    }
    const refusal = pageFailure.safeParse(answer);
    if (refusal.success) throw new TabBrushError(refusal.data.failure);
    throw fail('browser_rejected', `The page's answer to ${command} made no sense.`, { reason: 'bad_reply' });
  }
}
