import { expect, test } from 'vitest';
import { Edits } from '../../src/hub/edits';
import { Session } from '../../src/hub/session';

test('a running edit is not forgotten, however many end meanwhile in another tab', async () => {
  const edits = new Edits();
  const [slow, quick] = [0, 1].map(() => new Session({}, { agentId: 'agent' }, {}));
  const caller = { signal: new AbortController().signal, report() {} };
  let finish;
  edits.start(slow, 'slow', () => new Promise((resolve) => (finish = resolve)));
  for (let count = 0; count < 2000; count++) {
    edits.start(quick, `quick ${count}`, async () => ({}));
    await edits.wait(`quick ${count}`, caller);
  }
  expect(edits.has('quick 0', 'agent')).toBe(false);
  expect(edits.mayStillApply('slow', 'agent')).toBe(true);
  finish({ edited: true });
  expect(await edits.wait('slow', caller)).toEqual({ edited: true });
  expect(edits.mayStillApply('slow', 'agent')).toBe(false);
});
