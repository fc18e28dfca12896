import { isEmpty } from '../../protocol/geometry';
import type { ToolArguments } from '../../protocol/tools';
import { findSubject } from '../subject';
import { boundsResult, inTurn, spaceOf, type Call } from './call';

export async function selectRegion(call: Call, { subject, ...args }: ToolArguments<'select_region'>): Promise<object> {
  const { hub, session, signal } = call;
  const space = spaceOf(session, args);
  return inTurn(call, () =>
    session.showing({ action: 'select' }, async () => {
      const found = subject && (await findSubject(hub, session, subject, space, signal));
      const result = await session.call('select', { ...args, space: found?.mapping ?? space, mask: found?.mask });
      const { bounds, replaced } = result;
      return { selected: !isEmpty(bounds), ...boundsResult(result), replaced, method: found?.method };
    }),
  );
}
