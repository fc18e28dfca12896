import { mapRect, wholeOf, type Rect } from '../../protocol/geometry';
import { randomId } from '../../protocol/handshake';
import type { ToolResult } from '../../protocol/tool-result';
import type { ToolArguments } from '../../protocol/tools';
import { fractionOf, inTurn, type Call } from './call';

export async function view(
  call: Call,
  { region, space = 'visible', grid }: ToolArguments<'view'>,
): Promise<ToolResult> {
  const { session } = call;
  const look = (): Promise<ToolResult> =>
    session.showing({ action: 'view' }, async () => {
      const seen = await session.call('view', { region, space, grid });
      const { width, height, toOutput, owner, omittedObjects } = seen;
      const inView = (bounds: Rect): object => fractionOf(mapRect(toOutput, bounds), seen);
      const viewId = randomId().slice(0, 12);
      session.views.set(viewId, seen.mapping);
      const json = {
        viewId,
        width,
        height,
        artboard: inView(wholeOf(seen.artboard)),
        selection: owner,
        ...(owner !== 'none' && { selectionBounds: inView(seen.maskBounds) }),
        objects: seen.objects.map((object) => ({ ...object, bounds: inView(object.bounds) })),
        ...(omittedObjects > 0 && { omittedObjects, hint: 'View a smaller region to list the objects left out.' }),
      };
      return { json, jpeg: seen.jpeg };
    });
  return session.runningEdit ? look() : inTurn(call, look);
}
