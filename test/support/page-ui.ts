// Uses TabBrush's interface inside a page as a person does: by accessible name, with the real mouse.
import { expect } from 'vitest';
import { button, inPopup } from './harness';

export const PLAIN_EDITOR = '/test/pages/ui/editor.html';

/** The control of this name, in whichever frame shows it now. */
export async function findControl(page, name) {
  for (const frame of page.frames()) {
    // The painting frame may go away at any moment.
    const found = !frame.detached && (await frame.$(button(name)).catch(() => null));
    if (found) return found;
  }
  return null;
}

export async function control(page, name) {
  let found;
  await expect.poll(async () => (found = await findControl(page, name)), { message: name }).not.toBeNull();
  return found;
}

export async function press(page, name) {
  const { x, y, width, height } = await (await control(page, name)).boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
}

/** All that a screen reader would find on a page, as one string. */
export async function spokenText(page) {
  const names = ({ name = '', children = [] }) => [name, ...children.flatMap(names)];
  const tree = await page.accessibility.snapshot({ interestingOnly: false, includeIframes: true });
  return names(tree).join('\n');
}

export async function startPainting(page) {
  await inPopup(page, async (popup) => {
    // The popup closes itself, which may cut the click's answer off.
    await (await popup.waitForSelector(button('Paint selection'))).click().catch(() => undefined);
    await control(page, 'Brush');
  });
}

export function canvasRect(frame) {
  return frame.$eval('.lower-canvas', (canvas) => canvas.getBoundingClientRect().toJSON());
}

/** Drags through points given in CSS pixels from the canvas's top left. */
export async function drag(page, first, ...rest) {
  const { x, y } = await canvasRect(page);
  await page.mouse.move(x + first[0], y + first[1]);
  await page.mouse.down();
  for (const point of rest) await page.mouse.move(x + point[0], y + point[1], { steps: 3 });
  await page.mouse.up();
}
