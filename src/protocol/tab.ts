// What the hub may ask of a shared tab, and what the content script and the background worker say to each other.
import type { Binary } from './binary';
import { fail, type Outcome, type TabBrushError } from './errors';
import type { Matrix, Point, Rect, Size } from './geometry';
import type { Mask } from './mask';
import type { ObjectInfo, PageArguments, PageResult, PageState } from './page';
import type { Activity } from './popup';
import type { ToolArguments } from './tools';

export type Owner = 'none' | 'agent' | 'user';

/** Where 0..1 coordinates lie on the artboard, for as long as its `geometryId` lasts. */
export type Mapping = Pick<PageState, 'toArtboard' | 'geometryId'>;
export type Space = 'visible' | 'artboard' | Mapping;

export function mappingOf(space: Space, page: PageState): Mapping {
  const { geometryId, toArtboard, width, height } = page;
  if (space === 'visible') return { geometryId, toArtboard };
  if (space === 'artboard') return { geometryId, toArtboard: [width, 0, 0, height, 0, 0] };
  if (space.geometryId === geometryId) return space;
  throw fail('browser_rejected', 'The picture was cropped, rotated or resized since that view. Take a new view.', {
    reason: 'canvas_changed',
  });
}

export type SelectArguments = Omit<ToolArguments<'select_region'>, 'sessionId' | 'space' | 'viewId' | 'subject'> & {
  space: Space;
  /** In artboard pixels. */
  mask?: Mask;
};

export interface ViewResult extends Size {
  artboard: Size;
  mapping: Mapping;
  /** From artboard pixels to the view's pixels. */
  toOutput: Matrix;
  /** Those in the view, topmost kept first when there are too many. */
  objects: ObjectInfo[];
  omittedObjects: number;
  owner: Owner;
  maskBounds: Rect;
  /** In base64, as MCP wants it. */
  jpeg: string;
}

/** Page commands that the content script hands on, adding nothing. */
export const FORWARDED = ['snapshot', 'readFrame', 'readPixels', 'stageEdit', 'whenIdle', 'undo'] as const;

type FromPage<C extends keyof PageArguments> = { [K in C]: (args: PageArguments[K]) => PageResult<K> };

export interface TabCommands extends FromPage<(typeof FORWARDED)[number] | 'commitEdit' | 'endEdit'> {
  state(args: object): PageState & { owner: Owner };
  render(args: PageArguments['render']): { blob: Binary };
  select(args: SelectArguments): { bounds: Rect; artboard: Size; replaced: Owner };
  view(args: { region?: Rect; space: Space; grid?: boolean }): ViewResult;
  /** Takes the mask as it is now or, with `whole`, all of the artboard. `bounds` are that mask's. */
  beginEdit(args: { editId: string; target: string; whole?: boolean }): PageResult<'beginEdit'> & {
    bounds: Rect;
    artboard: Size;
  };
  /** `x` and `y` are 0..1 of `space`. */
  editObject(args: PageArguments['editObject'] & { space: Space }): PageResult<'editObject'>;
}
export type TabCommand = keyof TabCommands;
export type TabArguments<C extends TabCommand> = Parameters<TabCommands[C]>[0];
export type TabResult<C extends TabCommand> = ReturnType<TabCommands[C]>;

export interface Route {
  grantId: string;
  /** The picture that the command is meant for. */
  pictureId: string;
  command: TabCommand;
  deadline: number;
}

export type EndReason = 'closed' | 'revoked' | 'taken_over';

/** The error that calls get once their grant or session has ended. */
export function endedError(reason: EndReason | 'disconnected'): TabBrushError {
  switch (reason) {
    case 'closed':
      return fail(
        'not_found',
        'This session is not open: its tab closed, reloaded or navigated, or has another picture. Call list_sessions.',
      );
    case 'disconnected':
      return fail('disconnected', 'The browser disconnected, so this session has ended. list_sessions has its new ID.');
    case 'revoked':
      return fail('revoked', 'The user stopped sharing this tab. Stop working on it.');
    case 'taken_over':
      return fail('taken_over', 'The user took over this tab, or gave it to another agent. Stop working on it.');
  }
}

export interface TabStatus {
  connected: boolean;
  activity?: Activity;
}

/** The content script exposes this over comlink, on Ports that the background worker opens. */
export interface TabApi {
  probe(): Promise<Outcome<PageResult<'probe'>>>;
  /** Outlines a canvas for as long as this Port is open. */
  highlight(canvasId: string): Promise<void>;
  share(grantId: string, agentName: string, canvasId: string): Promise<Outcome<{ pictureId: string }>>;
  /** What became of a grant while no worker was listening. */
  check(grantId: string): { pictureId: string } | { ended: EndReason };
  run(route: Route, args: object): Promise<Outcome<unknown>>;
  show(grantId: string, status: TabStatus): void;
  paint(grantId: string): void;
  end(grantId: string, reason: EndReason): void;
}

/** The content script sends these as runtime messages, which wake a stopped worker. */
export type TabEvent = { grantId: string } & (
  | { type: 'wake' }
  | { type: 'ended'; reason: EndReason }
  | { type: 'picture'; pictureId: string }
  | { type: 'subject'; point: Point }
);

/** Set on the isolated world's global object once the content script runs there. */
export const CONTENT_MARK = 'tabbrushContent';
