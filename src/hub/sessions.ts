import { fail } from '../protocol/errors';
import { randomId } from '../protocol/handshake';
import type { GrantInfo, GrantReport } from '../protocol/hub';
import { endedError, type EndReason } from '../protocol/tab';
import { Session, type BrowserPeer } from './session';
import type { SessionEntry, SessionLog } from './session-log';

/**
 * The live sessions, kept in step with what each browser reports.
 * - A session's ID is never reused, and one that has ended never works again.
 * - Only the agent of a grant reaches its sessions.
 * - Once the user revokes a grant or takes over, every session it ever had says so.
 */
export class Sessions {
  private readonly live = new Map<string, Session>();

  constructor(
    private readonly log: SessionLog,
    private readonly opened: (session: Session) => void,
  ) {}

  get all(): Session[] {
    return [...this.live.values()];
  }

  ofAgent(agentId: string): Session[] {
    return this.all.filter(({ grant }) => grant.agentId === agentId);
  }

  /** The browsers that held a grant of this agent when they were last heard. */
  lastBrowsersOf(agentId: string): string[] {
    return this.log.where((entry) => entry.agentId === agentId && !entry.ended).map(({ browserId }) => browserId);
  }

  resolve(sessionId: string, agentId: string): Session {
    const session = this.live.get(sessionId);
    if (session?.grant.agentId === agentId) return session;
    if (session) {
      throw fail(
        'grant_required',
        'That tab is shared with another agent. Ask the user to share it from the TabBrush popup.',
      );
    }
    const entry = this.log.get(sessionId);
    throw endedError(entry?.agentId === agentId ? (entry.ended ?? 'disconnected') : 'closed');
  }

  sync(browserId: string, browser: BrowserPeer, { live, ended }: GrantReport): void {
    const grants = new Map(live.map((grant) => [grant.grantId, grant]));
    const reasons = new Map(ended.map(({ grantId, reason }) => [grantId, reason]));
    // A browser that has paired again has a new ID, and the same grants.
    const isInherited = ({ grantId }: SessionEntry): boolean => grants.has(grantId) || reasons.has(grantId);
    for (const entry of this.log.where((known) => known.browserId !== browserId && isInherited(known))) {
      this.end(entry, 'disconnected');
      this.log.save(Object.assign(entry, { browserId }));
    }
    for (const entry of this.log.where((known) => known.browserId === browserId)) {
      if (grants.get(entry.grantId)?.pictureId === entry.pictureId) continue;
      const reason = reasons.get(entry.grantId) ?? entry.ended ?? 'closed';
      if (entry.ended !== reason) this.log.save(Object.assign(entry, { ended: reason }));
      this.end(entry, reason);
    }
    for (const grant of live) {
      if (!this.all.some((session) => session.grant.grantId === grant.grantId)) this.open(browserId, browser, grant);
    }
  }

  disconnect(browserId: string): void {
    for (const { entry } of this.all) if (entry.browserId === browserId) this.end(entry, 'disconnected');
  }

  setProject({ entry }: Session, projectId: string): void {
    this.log.save(Object.assign(entry, { projectId }));
  }

  private end({ sessionId }: SessionEntry, reason: EndReason | 'disconnected'): void {
    this.live.get(sessionId)?.end(endedError(reason));
    this.live.delete(sessionId);
  }

  private open(browserId: string, browser: BrowserPeer, grant: GrantInfo): void {
    const { grantId, agentId, pictureId } = grant;
    const earlier = this.log.where((entry) => entry.grantId === grantId && entry.pictureId === pictureId);
    const projectId = earlier.at(-1)?.projectId ?? null;
    const ids = { sessionId: randomId(), browserId, grantId, agentId, pictureId, projectId };
    const session = new Session({ ...ids, ended: null, createdAt: Date.now() }, grant, browser);
    this.log.save(session.entry);
    this.live.set(ids.sessionId, session);
    this.opened(session);
  }
}
