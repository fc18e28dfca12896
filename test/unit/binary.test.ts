import fc from 'fast-check';
import { expect, test } from 'vitest';
import { binaryOf, bufferOf } from '../../src/protocol/binary';

const part = fc.record({
  words: fc.oneof(fc.nat(20), fc.integer({ min: 2 ** 16 - 2, max: 2 ** 17 + 2 })),
  skipped: fc.nat(3),
  isBlob: fc.boolean(),
});

test('the parts come out whole and in order, in a buffer that holds nothing else', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(part, { maxLength: 4 }), async (parts) => {
      const views = parts.map(({ words, skipped }, index) =>
        Int32Array.from({ length: words + skipped }, (_, at) => at * 31 + index).subarray(skipped),
      );
      const joined = binaryOf(views.map((view, index) => (parts[index].isBlob ? new Blob([view]) : view)));
      const expected = Buffer.from(await new Blob(views).arrayBuffer());
      for (const view of views) view.fill(0);
      expect(Buffer.from(await bufferOf(joined)).equals(expected)).toBe(true);
    }),
    { numRuns: 40 },
  );
});
