import { expect, test } from 'vitest';
import english from '../../assets/extension/_locales/en/messages.json';
import chinese from '../../assets/extension/_locales/zh_TW/messages.json';
import { OPERATIONS } from '../../src/protocol/edit';

const fixedParts = (messages) =>
  Object.entries(messages).map(([name, { message }]) => [name, (message.match(/\$\d|`[^`]+`/g) ?? []).sort()]);

test('Traditional Chinese has every message, with the same values and commands as English', () => {
  expect(fixedParts(chinese)).toEqual(fixedParts(english));
});

test('no message is left in English', () => {
  const untranslated = Object.keys(chinese).filter((name) => !/\p{Script=Han}/u.test(chinese[name].message));
  expect(untranslated).toEqual(['language']);
});

test('every operation has a name for the user', () => {
  expect(Object.keys(english)).toEqual(expect.arrayContaining(OPERATIONS.map((name) => `operation_${name}`)));
});

test('the description fits the 132 characters that the Chrome Web Store allows', () => {
  for (const { description } of [english, chinese]) expect(description.message.length).toBeLessThanOrEqual(132);
});
