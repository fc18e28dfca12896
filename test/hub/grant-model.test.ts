// The real GrantBook and Sessions, under random histories, beside a model that only states the rules.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GrantBook } from '../../src/background/grant-book';
import { SessionLog } from '../../src/hub/session-log';
import { Sessions } from '../../src/hub/sessions';
import { Database } from '../../src/projects/database';
import { attempt } from '../../src/protocol/errors';

const AGENTS = ['ann', 'bob'];
const CODE_OF = { closed: 'not_found', revoked: 'revoked', taken_over: 'taken_over' };

class World {
  private database = new Database(':memory:');
  private count = 0;
  private browsers = [0, 1].map((id) => ({ id: `browser-${id}`, book: new GrantBook(), isConnected: true }));
  /** The model: what the user did to each grant, and what the hub has been told of it. */
  private grants = [];
  /** Every session there has been, with the connection that it was opened on. */
  private issued = [];
  private sessions = this.startHub();

  share(browser, tabId, agent) {
    this.end(browser, tabId, 'taken_over', { isImplied: true });
    const [grantId, pictureId] = [`grant-${++this.count}`, `grant-${this.count}/0`];
    this.grants.push({ grantId, browser, tabId, agentId: AGENTS[agent], now: { pictureId } });
    this.browsers[browser].book.add({ grantId, tabId, pictureId, agent: { agentId: AGENTS[agent] }, recent: [] });
    this.report(browser);
  }

  end(browser, tabId, reason, { isImplied = false } = {}) {
    // The tab's last grant, even if it has ended: a second ending must change nothing.
    const grant = this.lastGrant(browser, tabId);
    if (grant) grant.now.ended ??= reason;
    if (!grant || isImplied) return;
    this.browsers[browser].book.end(grant.grantId, reason);
    this.report(browser);
  }

  /** It may be one that the tab had before. */
  loadPicture(browser, tabId, picture) {
    const grant = this.browsers[browser].book.ofTab(tabId);
    if (grant) grant.pictureId = this.lastGrant(browser, tabId).now.pictureId = `${grant.grantId}/${picture}`;
    this.report(browser);
  }

  connect(browser) {
    this.browsers[browser].isConnected = true;
    this.report(browser);
  }

  stopWorker(browser) {
    const state = this.browsers[browser];
    Object.assign(state, { isConnected: false, book: new GrantBook(JSON.parse(JSON.stringify(state.book.saved))) });
    this.sessions.disconnect(state.id);
    this.loseConnection(browser);
  }

  /** Grants are kept only while the browser runs, and so are endings that the hub has not heard of. */
  restartBrowser(browser) {
    this.stopWorker(browser);
    this.browsers[browser].book = new GrantBook();
    for (const grant of this.grants) if (grant.browser === browser) grant.now.ended = grant.told?.ended ?? 'closed';
  }

  /** The new connection reports before the hub sees the old one close. */
  pairAgain(browser) {
    const { id } = this.browsers[browser];
    this.browsers[browser].id = `browser-${++this.count + 2}`;
    this.loseConnection(browser);
    // What the browser forgot in a restart, the hub cannot tie to its new ID.
    const { live, ended } = this.browsers[browser].book.report();
    for (const grant of this.grants.filter((one) => one.browser === browser)) {
      grant.isOrphan ||= ![...live, ...ended].some(({ grantId }) => grantId === grant.grantId);
    }
    this.connect(browser);
    this.sessions.disconnect(id);
  }

  restartHub() {
    this.sessions = this.startHub();
    this.browsers.forEach((_, browser) => this.stopWorker(browser));
  }

  async check() {
    const working = [];
    for (const issue of this.issued) {
      const { session, grant, pictureId } = issue;
      const { told } = grant;
      issue.wasLeft ||= told.pictureId !== pictureId;
      const expected = CODE_OF[told.ended] ?? (issue.wasLeft ? 'not_found' : issue.lost);
      for (const agentId of AGENTS) {
        const { failure } = await attempt(() => this.sessions.resolve(session.entry.sessionId, agentId));
        expect(failure?.code).toBe(agentId === grant.agentId ? expected : expected ? 'not_found' : 'grant_required');
      }
      expect(session.ended.aborted || issue.hub !== this.sessions).toBe(expected !== undefined);
      expect(session.entry.projectId).toBe(`project of ${pictureId}`);
      if (!expected) working.push(grant);
    }
    const due = this.grants.filter(({ browser, now }) => !now.ended && this.browsers[browser].isConnected);
    expect(working.map(({ grantId }) => grantId).sort()).toEqual(due.map(({ grantId }) => grantId).sort());
    expect(new Set(this.issued.map(({ session }) => session.entry.sessionId)).size).toBe(this.issued.length);
    for (const agentId of AGENTS) {
      expect(this.sessions.ofAgent(agentId)).toHaveLength(due.filter((grant) => grant.agentId === agentId).length);
    }
  }

  close() {
    this.database.close();
  }

  private startHub() {
    return new Sessions(new SessionLog(this.database), (session) => {
      const { grantId, pictureId } = session.grant;
      // Only a picture's first session is given a project. Later ones must find it.
      if (!this.issued.some((issue) => issue.pictureId === pictureId)) {
        this.sessions.setProject(session, `project of ${pictureId}`);
      }
      const grant = this.grants.find((one) => one.grantId === grantId);
      this.issued.push({ session, grant, pictureId, hub: this.sessions });
    });
  }

  private lastGrant(browser, tabId) {
    return this.grants.findLast((grant) => grant.browser === browser && grant.tabId === tabId);
  }

  private loseConnection(browser) {
    for (const issue of this.issued) if (issue.grant.browser === browser) issue.lost = 'disconnected';
  }

  private report(browser) {
    const { id, book, isConnected } = this.browsers[browser];
    if (!isConnected) return;
    for (const grant of this.grants) if (grant.browser === browser && !grant.isOrphan) grant.told = { ...grant.now };
    this.sessions.sync(id, {}, book.report());
  }
}

const [browser, tab, agent] = [fc.nat(1), fc.nat(1), fc.nat(1)];
const step = (weight, name, ...args) => ({ weight, arbitrary: fc.tuple(fc.constant(name), ...args) });
const steps = fc.oneof(
  step(5, 'share', browser, tab, agent),
  step(4, 'end', browser, tab, fc.constantFrom(...Object.keys(CODE_OF))),
  step(2, 'loadPicture', browser, tab, fc.nat(2)),
  step(5, 'connect', browser),
  step(2, 'stopWorker', browser),
  step(1, 'restartBrowser', browser),
  step(1, 'pairAgain', browser),
  step(1, 'restartHub'),
);

test('after any history, each session ID gives each agent what the rules say', async () => {
  const property = fc.asyncProperty(fc.array(steps, { maxLength: 40, size: 'max' }), async (history) => {
    const world = new World();
    for (const [name, ...args] of history) {
      world[name](...args);
      await world.check();
    }
    world.close();
  });
  await fc.assert(property, { numRuns: 300 });
});
