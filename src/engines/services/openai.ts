import * as z from 'zod';
import { nearestShape, nearestSize } from '../paint/painter';
import { clearHolePng, formOf, imagePng, pngFile } from './encode';
import type { Adapter } from './service';

const STANDARD_SIZES = [
  { width: 1024, height: 1024 },
  { width: 1536, height: 1024 },
  { width: 1024, height: 1536 },
];
/** Inside the published limits, and under the 2560×1440 beyond which sizes are called experimental. */
const FREE_SIZES = { leastPixels: 655_360, mostPixels: 2048 * 1152, mostRatio: 3, step: 16 };

const reply = z.object({
  data: z.array(z.object({ b64_json: z.string().nullish() })).nullish(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).partial().nullish(),
});

export const openai: Adapter = {
  title: 'OpenAI',
  defaultUrl: 'https://api.openai.com/v1',
  defaultModel: 'gpt-image-2',
  bills: true,
  nativeSide: 1536,
  fit: (crop, { model }) =>
    model?.startsWith('gpt-image-2') ? nearestSize(crop, FREE_SIZES) : nearestShape(crop, STANDARD_SIZES),
  authorize: (key) => ({ authorization: `Bearer ${key}` }),

  async probe(link, { model = '' }) {
    if (model.startsWith('dall-e')) throw link.failure('not_found', 'edits here with a gpt-image model, not DALL·E');
    await link.json(z.object({ id: z.string() }), `/models/${encodeURIComponent(model)}`);
    return { followsPrompts: true };
  },

  async paint(link, { model = '' }, { image, hole, prompt, onCost }) {
    const form = formOf({
      model,
      prompt,
      image: pngFile(await imagePng(image), 'image.png'),
      mask: pngFile(await clearHolePng(image, hole), 'mask.png'),
      size: `${image.width}x${image.height}`,
      background: 'opaque',
      n: '1',
    });
    const { data, usage } = await link.json(reply, '/images/edits', form);
    const tokens = (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0);
    if (tokens > 0) onCost({ amount: tokens, unit: 'tokens' });
    return Buffer.from(data?.[0]?.b64_json ?? '', 'base64');
  },
};
