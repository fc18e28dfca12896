import { expect, test } from 'vitest';
import { button, useHarness } from '../support/harness';
import { PLAIN_EDITOR } from '../support/page-ui';

const harness = useHarness({ browser: false });

test('the first-run page pairs the browser, and ticks each step off as it happens', async () => {
  await harness.agent.close();
  const browser = await harness.addBrowser({}, { paired: false });
  const [id] = (await browser.extensions()).keys();
  const welcome = await harness.open(`chrome-extension://${id}/welcome.html`, browser);
  const next = () => welcome.evaluate(() => document.querySelector('[aria-current] h2')?.textContent ?? 'nothing');

  await expect.poll(next).toBe('Pair this browser');
  await welcome.locator('::-p-aria([name="Pairing code"][role="textbox"])').fill(await harness.cli('pair'));
  await welcome.locator(button('Pair')).click();
  await expect.poll(next).toBe('Connect an agent');

  const agent = await harness.addAgent('Claude');
  await expect.poll(next).toBe('Share a picture');
  expect(await welcome.evaluate(() => document.body.innerText)).toContain('Connected: Claude');

  const tab = await harness.share(await harness.open(PLAIN_EDITOR, browser), agent);
  await expect.poll(next).toBe('Ask for an edit');
  await tab.edit({ region: { x: 0, y: 0, width: 0.5, height: 0.5 } }, { operation: 'fill', color: 'red' });
  await expect.poll(next).toBe('nothing');

  await harness.cli('stop');
  await expect.poll(next).toBe('Pair this browser');
});
