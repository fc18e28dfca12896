import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Selection } from '../../src/content/selection';
import { combineMasks, EMPTY_MASK, maskOfRect } from '../../src/protocol/mask';

const side = fc.integer({ min: 1, max: 6 });
const shape = fc.record({ x: fc.nat(6), y: fc.nat(6), width: side, height: side }).map(maskOfRect);

test('whatever an agent selects, what the user painted is still selected or can be restored', () => {
  const change = fc.tuple(shape, fc.constantFrom('replace', 'add', 'subtract'));
  fc.assert(
    fc.property(shape, fc.array(change), (painted, changes) => {
      const selection = new Selection();
      selection.paint(painted, 'add');
      for (const [mask, mode] of changes) selection.select(mask, mode);
      selection.restore();
      expect(combineMasks(painted, selection.mask, 'subtract')).toEqual(EMPTY_MASK);
      expect(selection.owner).toBe('user');
    }),
  );
});

test('an edit uses up its mask, but not one that the user has painted on since', () => {
  const selection = new Selection();
  selection.select(maskOfRect({ x: 0, y: 0, width: 2, height: 2 }), 'replace');
  const first = selection.mask;
  selection.useUp(first);
  expect([selection.owner, selection.previous]).toEqual(['none', first]);

  selection.select(first, 'replace');
  selection.paint(maskOfRect({ x: 5, y: 5, width: 1, height: 1 }), 'add');
  selection.useUp(first);
  expect(selection.owner).toBe('user');
});
