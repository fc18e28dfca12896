// The pixels of one edit, on their way from the page to an engine.
import type { Picture } from '../engines/picture';
import { rejected } from '../protocol/errors';
import { isEmpty, type Rect } from '../protocol/geometry';
import { checkSize } from '../protocol/limits';
import { maskBounds } from '../protocol/mask';
import type { TabResult } from '../protocol/tab';
import { readInBands } from './read-pixels';
import type { Session } from './session';

export type WorkSpace = TabResult<'beginEdit'>;

export function pagePicture(session: Session, editId: string, { width, height, mask }: WorkSpace): Picture {
  const masked = maskBounds(mask);
  if (isEmpty(masked) || masked.x + masked.width > width || masked.y + masked.height > height) {
    throw rejected('bad_reply', 'The page sent a mask that does not fit its picture.');
  }
  checkSize({ width, height });
  const read = (rect: Rect): Promise<Uint8Array> =>
    readInBands(rect, (top, rows) =>
      session.call('readPixels', { editId, rect: { ...rect, y: rect.y + top, height: rows } }),
    );
  return { width, height, read };
}
