import * as z from 'zod';
import { fail } from '../../protocol/errors';
import { nearestSize } from '../paint/painter';
import { imagePng, whiteHolePng } from './encode';
import type { Link } from './link';
import { selfHosted } from './self-hosted';
import type { Adapter } from './service';

/** The erasing models take any size, so a crop goes as it is unless it is huge. */
const ERASING_SIZES = { leastPixels: 64, mostPixels: 1280 * 1280, mostRatio: 4, step: 8 };

async function followsPrompts(link: Link): Promise<boolean> {
  return (await link.json(z.object({ need_prompt: z.boolean() }), '/api/v1/model')).need_prompt;
}

export const iopaint: Adapter = {
  ...selfHosted,
  title: 'IOPaint',
  defaultUrl: 'http://127.0.0.1:8080',
  fit: (crop, service) => (service.followsPrompts ? selfHosted.fit(crop) : nearestSize(crop, ERASING_SIZES)),

  probe: async (link) => ({ followsPrompts: await followsPrompts(link) }),

  async paint(link, _service, { image, hole, prompt, removes }) {
    // Its model can be switched at any time, and an erasing one would ignore the prompt.
    if (!removes && !(await followsPrompts(link))) {
      throw fail('engine_unavailable', "IOPaint's present model only erases. Switch it to a diffusion model.");
    }
    return link.bytes('/api/v1/inpaint', {
      image: (await imagePng(image)).toString('base64'),
      mask: (await whiteHolePng(image, hole)).toString('base64'),
      prompt,
      hd_strategy: 'Original',
      sd_seed: -1,
      sd_mask_blur: 0,
    });
  },
};
