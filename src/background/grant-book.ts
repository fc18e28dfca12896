import type { GrantInfo, GrantReport } from '../protocol/hub';
import type { Activity, AgentInfo } from '../protocol/popup';
import type { EndReason } from '../protocol/tab';

export interface DocumentAddress {
  tabId: number;
  frameId: number;
  /** Absent in browsers that have none. The grant's ID, which only its document knows, then stands in. */
  documentId?: string;
}

export interface Grant extends DocumentAddress, Omit<GrantInfo, 'agentId'> {
  agent: AgentInfo;
  recent: Activity[];
}

export interface SavedGrants {
  live: Grant[];
  ended: GrantReport['ended'];
}

/** Endings are kept for a hub that was down at the time. */
const ENDINGS_KEPT = 200;
const ACTIVITIES_KEPT = 8;

/**
 * The grants of this browser.
 * - A tab has at most one live grant.
 * - A grant ends once, keeps its first reason, and never lives again.
 */
export class GrantBook {
  constructor(readonly saved: SavedGrants = { live: [], ended: [] }) {}

  get(grantId: string): Grant | undefined {
    return this.saved.live.find((grant) => grant.grantId === grantId);
  }

  ofTab(tabId: number): Grant | undefined {
    return this.saved.live.find((grant) => grant.tabId === tabId);
  }

  endReason(grantId: string): EndReason {
    return this.saved.ended.find((ending) => ending.grantId === grantId)?.reason ?? 'closed';
  }

  add(grant: Grant): void {
    const before = this.ofTab(grant.tabId);
    if (before) this.end(before.grantId, 'taken_over');
    this.saved.live.push(grant);
  }

  /** Returns the grant, if it was live. */
  end(grantId: string, reason: EndReason): Grant | undefined {
    const grant = this.get(grantId);
    if (!grant) return undefined;
    this.saved.live = this.saved.live.filter((other) => other !== grant);
    this.saved.ended = [...this.saved.ended, { grantId, reason }].slice(-ENDINGS_KEPT);
    return grant;
  }

  record(grant: Grant, activity: Activity): void {
    const earlier = grant.recent.filter(({ action, state }) => state !== 'running' || action !== activity.action);
    grant.recent = [activity, ...earlier].slice(0, ACTIVITIES_KEPT);
  }

  /** Without a hub, nothing is running any more. */
  interrupt(): void {
    for (const grant of this.saved.live) grant.recent = grant.recent.filter(({ state }) => state !== 'running');
  }

  report(): GrantReport {
    const live = this.saved.live.map(({ grantId, agent, pictureId, title, origin }) => {
      return { grantId, agentId: agent.agentId, pictureId, title, origin };
    });
    return { live, ended: this.saved.ended };
  }
}
