import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { localIntent } from '../../src/engines/intent';
import { listEngines, planEdit } from '../../src/engines/plan';
import { scrub } from '../../src/engines/services/scrub';
import { failureFrom, tempFolder } from '../support/edits';

test.each([
  [
    'remove',
    [
      'Remove this.',
      'erase it',
      'Please remove the person in the background',
      'Can you get rid of the power lines?',
      'remove the selected object and fill in the background',
      'Remove the dog, please',
      'remove the man with the red hat',
      'remove the sign next to the door',
      '移除',
      '請幫我把這個路人去掉',
      '去除水印。',
      '把电线擦掉',
      '删除选中的物体',
      '把背景中的人移除掉',
    ],
  ],
  ['blur', ['blur the face', 'Blur the background', 'blur out this licence plate', '把車牌模糊處理', '模糊一下']],
  ['pixelate', ['pixelate it', '给人脸打马赛克']],
  [
    undefined,
    [
      'remove the dog and add a cat',
      'remove the dog, put a cat there',
      'replace it with a cat',
      "don't remove it",
      'remove the background',
      'remove the blur',
      'remove red-eye',
      'remove everything except the dog',
      'remove his glasses',
      'a removed tooth',
      'blurry photo of a cat',
      'erase it\nthen draw a cat',
      'remove the car to reveal a garden',
      '把狗去掉换成猫',
      '不要移除',
      '去除背景',
      '去除噪点',
      '移除路人並加上一棵樹',
      '加一只猫',
    ],
  ],
])('these prompts mean %s', (intent, prompts) => {
  expect(prompts.filter((prompt) => localIntent(prompt) !== intent)).toEqual([]);
});

test.each([
  [{}, /operation.*prompt/],
  [{ prompt: '  ' }, /operation.*prompt/],
  [{ operation: 'fill' }, /needs color/],
  [{ operation: 'recolor', color: 'reddish' }, /CSS colour/],
  [{ operation: 'fill', color: 'transparent' }, /would change nothing/],
  [{ operation: 'adjust', contrast: 0 }, /needs brightness/],
  [{ operation: 'remove', color: 'red' }, /color is not an option of remove/],
  [{ prompt: 'blur it', brightness: 0.5 }, /use adjust/],
])('%j is refused with what to change', async (options, message) => {
  expect(await failureFrom(planEdit(options, tempFolder()))).toEqual({
    code: 'invalid_arguments',
    message: expect.stringMatching(message),
  });
});

test('a key lying in the environment is not consent', async () => {
  for (const name of ['OPENAI_API_KEY', 'GEMINI_API_KEY']) vi.stubEnv(name, 'sk-lying-around');
  expect(await listEngines(tempFolder())).toMatchObject([{ name: 'builtin', uploads: false, bills: false }]);
  const { code, message } = await failureFrom(planEdit({ prompt: 'a purple walrus' }, tempFolder()));
  expect(code).toBe('engine_unavailable');
  expect(message).toMatch(/remove, blur.*tabbrush engine add/);
  expect(message).not.toContain('walrus');
  vi.unstubAllEnvs();
});

test('an engine that is named but missing is never swapped for another', async () => {
  expect((await failureFrom(planEdit({ operation: 'remove', engine: 'lama' }, tempFolder()))).code).toBe(
    'engine_unavailable',
  );
});

test('no word of the prompt survives in an echo of it', () => {
  const word = fc.stringMatching(/^[f-qs]{4,9}$/);
  const echoes = [
    (text) => text,
    JSON.stringify,
    encodeURIComponent,
    (text) => text.toUpperCase(),
    (text) => text.split(' ').reverse().join('_'),
  ];
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 8 }), fc.constantFrom(...echoes), (words, echo) => {
      const shown = scrub(`Bad: ${echo(words.join(' '))} (422)`, words.join(' ')).toLowerCase();
      expect(words.filter((one) => shown.includes(one))).toEqual([]);
      expect(shown).toMatch(/^bad:.*\(422\)$/);
    }),
  );
});

test('escaped Chinese and masked keys are scrubbed too', () => {
  expect(scrub('no \\u732b or 貓 for sk-ab***yz', '一隻貓', 'sk-abcdefghxyz')).toBe(
    'no [redacted] or [redacted] for [redacted]',
  );
});
