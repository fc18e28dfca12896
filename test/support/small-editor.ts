// Sessions on test/pages/small-editor.html, whose canvas a test can read without going through TabBrush.
import { join } from 'node:path';
import Sqlite from 'libsql';
import sharp from 'sharp';
import { expect } from 'vitest';
import { shown } from '../../scripts/stage/browser';
import { hubStatus } from '../../scripts/stage/faults';
import { button, inPopup, Shared } from './harness';
import { press } from './page-ui';
import { difference, photo, readPixels } from './pixels';

export const AREA = { region: { x: 0.1, y: 0.2, width: 0.25, height: 0.5 } };
export const AREA_PIXELS = { x: 40, y: 60, width: 100, height: 150 };
export const BLUE = { operation: 'fill', color: '#0000ff' };

const servePhoto = (harness, file) => harness.site.put(`/photo-${crypto.randomUUID()}`, file, 'image/png');

/** The URL of a picture that is plainly not the one that a tab opens with. */
export async function anotherPhoto(harness) {
  return servePhoto(
    harness,
    await sharp(await photo(400, 300))
      .rotate(180)
      .negate({ alpha: false })
      .toBuffer(),
  );
}

/** `prepare` runs in the page before any of its own scripts. */
export async function openSmall(harness, { browser = harness.browser, file = undefined, prepare = undefined } = {}) {
  const url = servePhoto(harness, file ?? (await photo(400, 300)));
  const page = await browser.newPage();
  if (prepare) await page.evaluateOnNewDocument(prepare);
  await page.goto(`${harness.site.origin}/test/pages/small-editor.html?photo=${url}`);
  await page.evaluate(() => window.ready);
  return page;
}

export async function shareSmall(harness, { agent = harness.agent, shownName = agent.name, ...options } = {}) {
  return harness.share(await openSmall(harness, options), agent, shownName);
}

/** How many edits are on the canvas, by the page's own count. */
export const editsOn = ({ page }) => page.evaluate(() => window.canvas.getObjects('image').length);

/** The JSON of a call that may go either way. */
export async function outcome({ agent, sessionId }, tool, args = {}) {
  return (await agent.answer(tool, { sessionId, ...args })).json;
}

/** The session that takes the place of one that lost its connection. */
export async function nextSession({ agent, page, info }) {
  let next;
  const isNext = ({ projectId, sessionId }) => projectId === info.projectId && sessionId !== info.sessionId;
  await expect.poll(async () => (next = (await agent.call('list_sessions')).sessions.find(isNext))).toBeDefined();
  return new Shared(agent, page, next);
}

export const takeOver = ({ page }) => press(page, 'Take over');

export const stopSharing = ({ page }) =>
  inPopup(page, async (popup) => (await shown(popup, button('Stop sharing'))).click());

export function countRows({ home }, table, ...values) {
  const index = new Sqlite(join(home, 'index.sqlite'), { timeout: 5000 });
  const rows = index.prepare(`SELECT 1 FROM ${table}`).all(values);
  index.close();
  return rows.length;
}

/** How many paid results that never reached the canvas the tab's project holds. */
export const keptResults = (harness, { info }) =>
  countRows(harness, "revisions WHERE kind = 'result' AND projectId = ?", info.projectId);

/** A stored revision, decoded in full, so that a torn file fails. */
export async function revisionPixels({ home }, fileKey) {
  const response = await fetch(`http://127.0.0.1:${(await hubStatus(home)).port}/assets/${fileKey}.png`);
  expect(response.status).toBe(200);
  return readPixels(await response.arrayBuffer());
}

/** The rectangle in which two stored revisions differ. */
export async function changedBetween(harness, before, after) {
  return difference(await revisionPixels(harness, before), await revisionPixels(harness, after)).bounds;
}
