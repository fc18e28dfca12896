// Between the extension's own pages and its background worker.

/** `outdated` names the side to update. `refused` means that the hub no longer knows this browser's key. */
import type { Outcome } from './errors';

export type HubStatus =
  'unpaired' | 'connecting' | 'connected' | 'offline' | 'refused' | 'hub_outdated' | 'extension_outdated';

export interface AgentInfo {
  agentId: string;
  name: string;
  /** The last part of its working folder, to tell agents of one name apart. */
  folder: string;
}

export type Action = 'select' | 'edit' | 'edit_object' | 'undo' | 'export' | 'view' | 'restore';

/** What an agent is doing, or did. It never holds a prompt. */
export interface Activity {
  action: Action;
  state: 'running' | 'done' | 'failed';
  operation?: string;
  engine?: string;
  /** Whether the engine sends pixels off this machine. */
  uploads?: boolean;
  /** 0..1 */
  progress?: number;
  at: number;
}

export interface SharedTab {
  tabId: number;
  title: string;
  origin: string;
  agent: AgentInfo;
  /** Newest first. */
  recent: Activity[];
}

export interface PopupState {
  hub: HubStatus;
  agents: AgentInfo[];
  shared: SharedTab[];
}

export interface CanvasChoice {
  frameId: number;
  canvasId: string;
  width: number;
  height: number;
}

export interface TabProbe {
  /** Largest first. */
  canvases: CanvasChoice[];
  /** Why there are none. `restricted` is a page where the browser lets no extension run. */
  problem?: 'restricted' | 'no_canvas' | 'not_fabric' | 'static_canvas' | 'unreachable';
  /** Origins of embedded frames that could not be searched. The popup may ask for one with `permissions.request`. */
  closedFrames: string[];
}

export type PairResult = 'paired' | 'malformed' | 'unreachable' | 'refused' | 'hub_outdated' | 'extension_outdated';

/** The background worker exposes this over comlink on a Port of this name, to the extension's own pages only. */
export const POPUP_PORT = 'popup';

export interface PopupApi {
  /** Answers at once with no `seen`, else once the state's `version` is another. */
  state(seen?: number): Promise<PopupState & { version: number }>;
  pair(code: string): Promise<PairResult>;
  probe(tabId: number): Promise<TabProbe>;
  /** Outlines a canvas in the page while the user chooses among several; with none, clears the outline. */
  highlight(tabId: number, canvas?: CanvasChoice): Promise<void>;
  share(tabId: number, agentId: string, canvas: CanvasChoice): Promise<Outcome<void>>;
  stopSharing(tabId: number): Promise<void>;
  paintSelection(tabId: number): Promise<void>;
  openFileCenter(): Promise<void>;
}
