import * as z from 'zod';
import { nearestShape } from '../paint/painter';
import { imagePng, whiteHolePng } from './encode';
import type { Adapter } from './service';

/** The aspect ratios that the API takes, each at about the one megapixel that it answers with. */
const SHAPES = [
  [1, 1, 1024],
  [3, 2, 416],
  [2, 3, 416],
  [4, 3, 296],
  [3, 4, 296],
  [16, 9, 84],
  [9, 16, 84],
  [21, 9, 74],
].map(([across, down, unit]) => ({ ratio: `${across}:${down}`, width: across * unit, height: down * unit }));

const INSTRUCTION =
  'The first image is a picture, and the second is a mask. Edit the picture only where the mask is white. ' +
  'Keep its framing and everything else exactly as they are, and answer with the edited picture. The edit: ';

const part = z.object({ thought: z.boolean().optional(), inlineData: z.object({ data: z.string() }).optional() });
const reply = z.object({
  candidates: z
    .array(z.object({ finishReason: z.string(), content: z.object({ parts: z.array(part) }).partial() }).partial())
    .optional(),
  promptFeedback: z.object({ blockReason: z.string().optional() }).optional(),
  usageMetadata: z.object({ totalTokenCount: z.number().optional() }).optional(),
});

const pathOf = (model = ''): string => `/models/${encodeURIComponent(model.replace(/^models\//, ''))}`;

export const gemini: Adapter = {
  title: 'Gemini',
  defaultUrl: 'https://generativelanguage.googleapis.com/v1beta',
  defaultModel: 'gemini-3.1-flash-image',
  bills: true,
  nativeSide: 1024,
  fit: (crop) => nearestShape(crop, SHAPES),
  authorize: (key) => ({ 'x-goog-api-key': key }),

  async probe(link, { model }) {
    await link.json(z.object({ name: z.string() }), pathOf(model));
    return { followsPrompts: true };
  },

  async paint(link, { model }, { image, hole, prompt, onCost }) {
    const pngs = await Promise.all([imagePng(image), whiteHolePng(image, hole)]);
    const pictures = pngs.map((png) => ({ inlineData: { mimeType: 'image/png', data: png.toString('base64') } }));
    const { candidates, promptFeedback, usageMetadata } = await link.json(reply, `${pathOf(model)}:generateContent`, {
      contents: [{ role: 'user', parts: [...pictures, { text: INSTRUCTION + prompt }] }],
      generationConfig: {
        responseModalities: ['TEXT', 'IMAGE'],
        imageConfig: { aspectRatio: nearestShape(image, SHAPES).ratio },
      },
    });
    if (usageMetadata?.totalTokenCount) onCost({ amount: usageMetadata.totalTokenCount, unit: 'tokens' });

    const { content, finishReason = 'STOP' } = candidates?.[0] ?? {};
    // A thinking model shows its drafts first.
    const picture = content?.parts?.findLast(({ thought, inlineData }) => inlineData && !thought)?.inlineData;
    if (picture) return Buffer.from(picture.data, 'base64');
    const stopped = promptFeedback?.blockReason ?? finishReason;
    if (stopped !== 'STOP' && stopped !== 'NO_IMAGE') throw link.failure('refused', 'refused', stopped);
    // Its text is not quoted: it tends to put the prompt in other words, which no scrubbing would catch.
    if (content?.parts?.length) throw link.failure('text_only', 'answered with text only, and no picture');
    return new Uint8Array();
  },
};
