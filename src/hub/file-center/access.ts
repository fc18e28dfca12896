import { createHash } from 'node:crypto';
import QuickLru from 'quick-lru';
import { randomId } from '../../protocol/handshake';

/** Who was let in: the browser whose popup asked, or none for a local command. */
export interface Visitor {
  browserId?: string;
}

const TICKET_MINUTES = 5;
const KEPT = 500;

/** Secrets are looked up by their hash, so the time that takes says nothing of them. */
const digest = (secret: string): string => createHash('sha256').update(secret).digest('hex');

/**
 * A link to File Center holds a ticket, which the page trades once for a token. So the link is worth nothing in a
 * browser's history or a terminal's scrollback. Tokens end with this process: whoever takes its port next can read
 * what the page stored, and must gain nothing by it.
 */
export class Access {
  private readonly tickets = new QuickLru<string, Visitor>({ maxSize: KEPT, maxAge: TICKET_MINUTES * 60_000 });
  private readonly tokens = new QuickLru<string, Visitor>({ maxSize: KEPT });

  newTicket(visitor: Visitor): string {
    const ticket = randomId();
    this.tickets.set(digest(ticket), visitor);
    return ticket;
  }

  redeem(ticket: string): string | undefined {
    const visitor = this.tickets.get(digest(ticket));
    if (!visitor) return undefined;
    this.tickets.delete(digest(ticket));
    const token = randomId();
    this.tokens.set(digest(token), visitor);
    return token;
  }

  visitorOf(token: string): Visitor | undefined {
    return this.tokens.get(digest(token));
  }

  revoke(browserId: string): void {
    for (const secrets of [this.tickets, this.tokens]) {
      for (const [secret, visitor] of [...secrets]) if (visitor.browserId === browserId) secrets.delete(secret);
    }
  }
}
