// The methods on each of the hub's connections, once the handshake is done.
import type { Point } from './geometry';
import type { HandshakeMethods } from './handshake';
import type { Mask } from './mask';
import type { Activity, AgentInfo } from './popup';
import type { EndReason, Route } from './tab';
import type { ToolResult } from './tool-result';

/** The WebSocket close code of a hub that was asked to stop, which agents then leave stopped until their next call. */
export const STOPPED_ON_PURPOSE = 4000;

export interface GrantInfo {
  grantId: string;
  agentId: string;
  pictureId: string;
  title: string;
  origin: string;
}

/** All that a browser knows of its grants. It is sent whole, so a lost message leaves nothing out of step. */
export interface GrantReport {
  live: GrantInfo[];
  ended: { grantId: string; reason: EndReason }[];
}

export interface BrowserToHub extends HandshakeMethods {
  report(params: GrantReport & { browserName: string }): void;
  /** The outline of the thing at an artboard point, for Paint selection. */
  subject(params: { grantId: string; point: Point }): Mask;
  fileCenter(params: object): { url: string };
}

export interface HubToBrowser {
  agents(params: { agents: AgentInfo[] }): void;
  /** The command's arguments stand beside `route`. */
  tab(params: { route: Route }): unknown;
  activities(params: { grantId: string; activities: Activity[] }): void;
  /** Keeps the service worker from being stopped as idle, and shows the hub that it lives. */
  ping(params: object): void;
}

export interface HubReport {
  version: string;
  pid: number;
  port: number;
  agents: AgentInfo[];
  pairedBrowsers: number;
  connectedBrowsers: number;
  sessions: number;
}

export interface Registration {
  name: string;
  folder: string;
  /** Tells apart live agents of one name and folder. An agent that reconnects asks for the one it had. */
  slot?: number;
  pid: number;
}

export interface LocalToHub extends HandshakeMethods {
  register(params: Registration): { slot: number };
  /** The caller names the change that a call may make, so that it can ask after it if the hub dies meanwhile. */
  tool(params: { name: string; args: unknown; editId: string }): ToolResult;
  pairingCode(params: object): { code: string };
  fileCenter(params: object): { url: string };
  status(params: object): HubReport;
  stop(params: object): void;
}
