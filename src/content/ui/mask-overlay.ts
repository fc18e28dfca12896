import {
  compose,
  intersect,
  invert,
  isEmpty,
  mapRect,
  pad,
  scaling,
  translation,
  wholeOf,
  wholePixels,
  type Rect,
} from '../../protocol/geometry';
import { combineMasks, forEachRun, growMask, isEmptyMask, maskBounds, type Mask } from '../../protocol/mask';
import { h } from '../../ui/dom';
import type { PageUiModel } from './model';
import { clientToArtboard, place } from './place';
import { projectMask } from './project-mask';

/** The user's selection and the agent's differ in colour, so that a replaced one is noticed. */
export const TINTS = { user: 'rgb(255 176 32 / 0.42)', agent: 'rgb(124 92 255 / 0.36)' };

/** Draws the mask in device pixels, on a canvas no larger than the part of it that is on screen. */
export class MaskOverlay {
  readonly element = h('canvas', { class: 'mask', width: '0', height: '0', 'aria-hidden': 'true' });
  private drawn?: { mask: Mask; view: string };

  draw({ mask, owner, page }: PageUiModel, visible: Rect): void {
    const ratio = devicePixelRatio;
    const view = JSON.stringify([owner, page.clientRect, page.toArtboard, ratio, visible]);
    if (mask === this.drawn?.mask && view === this.drawn.view) return;
    this.drawn = { mask, view };

    const toDevice = compose(scaling(ratio), invert(clientToArtboard(page)));
    const line = Math.max(1, Math.round(ratio));
    const shown = intersect(mapRect(scaling(ratio), visible), pad(mapRect(toDevice, maskBounds(mask)), 2 * line));
    const isBlank = isEmptyMask(mask) || isEmpty(shown) || !toDevice.every(Number.isFinite);
    const area = isBlank ? wholeOf({ width: 0, height: 0 }) : wholePixels(shown);
    Object.assign(this.element, { width: area.width, height: area.height });
    place(this.element, mapRect(scaling(1 / ratio), area));
    if (isBlank) return;

    const inside = projectMask(mask, compose(translation(-area.x, -area.y), toDevice), area);
    // A light line inside a dark one shows on any picture.
    const light = growMask(inside, line, area);
    this.fill(combineMasks(growMask(light, line, area), light, 'subtract'), 'rgb(20 14 48 / 0.7)');
    this.fill(combineMasks(light, inside, 'subtract'), '#fff');
    this.fill(inside, owner === 'user' ? TINTS.user : TINTS.agent);
  }

  private fill(mask: Mask, colour: string): void {
    const context = this.element.getContext('2d')!;
    context.fillStyle = colour;
    forEachRun(mask, (y, start, end) => context.fillRect(start, y, end - start, 1));
  }
}
