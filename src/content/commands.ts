import { binaryOf } from '../protocol/binary';
import { rejected } from '../protocol/errors';
import { mapPoint, wholeOf } from '../protocol/geometry';
import { isEmptyMask, maskBounds, maskOfRect, type Mask } from '../protocol/mask';
import type { PageState } from '../protocol/page';
import { FORWARDED, mappingOf, type TabArguments, type TabCommand, type TabResult } from '../protocol/tab';
import type { PageLink } from './page-link';
import { select } from './select';
import type { Selection } from './selection';
import { view } from './view';

export type Commands = { [C in TabCommand]: (args: TabArguments<C>, state: PageState) => Promise<TabResult<C>> };

/** The hub's commands on one shared canvas. Each gets the page's state, freshly read. */
export function createCommands(page: PageLink, selection: Selection): Commands {
  let edit: { editId: string; mask: Mask } | undefined;
  const useUpMask = (editId: string): void => void (edit?.editId === editId && selection.useUp(edit.mask));
  const forwarded = Object.fromEntries(FORWARDED.map((name) => [name, (args: never) => page.call(name, args)]));
  return {
    ...(forwarded as unknown as Pick<Commands, (typeof FORWARDED)[number]>),
    state: async (_, state) => ({ ...state, owner: selection.owner }),
    render: async (args) => ({ blob: binaryOf([(await page.call('render', args)).blob]) }),
    select: (args, state) => select(args, state, page, selection),
    view: (args, state) => view(args, state, page, selection),

    async beginEdit({ editId, target, whole }, { width, height }) {
      const mask = whole ? maskOfRect(wholeOf({ width, height })) : selection.mask;
      if (isEmptyMask(mask)) {
        throw rejected('selection_required', 'Nothing is selected. Call select_region first, then request_edit.');
      }
      edit = { editId, mask };
      const plan = await page.call('beginEdit', { editId, mask, target });
      return { ...plan, bounds: maskBounds(mask), artboard: { width, height } };
    },

    async commitEdit(args) {
      const frame = await page.call('commitEdit', args);
      useUpMask(args.editId);
      return frame;
    },

    async endEdit(args) {
      const result = await page.call('endEdit', args);
      if (result.applied) useUpMask(args.editId);
      return result;
    },

    editObject({ space, changes, ...args }, state) {
      const { x, y } = changes;
      const corner = mapPoint(mappingOf(space, state).toArtboard, { x: x ?? 0, y: y ?? 0 });
      const position = { ...(x !== undefined && { x: corner.x }), ...(y !== undefined && { y: corner.y }) };
      return page.call('editObject', { ...args, changes: { ...changes, ...position } });
    },
  };
}
