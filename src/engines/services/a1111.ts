import * as z from 'zod';
import { imagePng, whiteHolePng } from './encode';
import { selfHosted } from './self-hosted';
import type { Adapter } from './service';

const checkpoints = z.array(z.object({ title: z.string(), model_name: z.string() }));

export const a1111: Adapter = {
  ...selfHosted,
  title: 'AUTOMATIC1111',
  defaultUrl: 'http://127.0.0.1:7860',

  async probe(link, { model }) {
    const known = await link.json(checkpoints, '/sdapi/v1/sd-models');
    // The server would fall back on another checkpoint without a word.
    if (model && !known.some(({ title, model_name }) => model === title || model === model_name)) {
      throw link.failure('not_found', 'has no such checkpoint. It has', known.map((one) => one.model_name).join(', '));
    }
    return { followsPrompts: true };
  },

  async paint(link, { model }, { image, hole, prompt, removes }) {
    const { images } = await link.json(z.object({ images: z.array(z.string()).nullable() }), '/sdapi/v1/img2img', {
      init_images: [(await imagePng(image)).toString('base64')],
      mask: (await whiteHolePng(image, hole)).toString('base64'),
      prompt,
      width: image.width,
      height: image.height,
      steps: 25,
      // 0 starts from the surroundings' colours, and 1 from what is there.
      inpainting_fill: removes ? 0 : 1,
      denoising_strength: 0.9,
      inpainting_mask_invert: 0,
      // The crop is made, and the edge blended, on this side.
      inpaint_full_res: false,
      mask_blur: 0,
      save_images: false,
      ...(model && { override_settings: { sd_model_checkpoint: model } }),
    });
    return Buffer.from(images?.[0] ?? '', 'base64');
  },
};
