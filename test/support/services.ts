// Local stand-ins for the image services. Each refuses what the real one's published schema and limits refuse, reads
// the mask the way that the real one does, and paints the hole red.
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';
import * as z from 'zod';

export const KEY = 'sk-test-0123456789abcdefWXYZ';
export const RED = [230, 20, 20, 255];

export const WORKFLOW = {
  1: { class_type: 'LoadImage', inputs: { image: 'example.png' } },
  2: { class_type: 'CLIPTextEncode', inputs: { text: 'what was tried last' } },
  3: { class_type: 'CLIPTextEncode', inputs: { text: 'blurry' } },
  4: { class_type: 'KSampler', inputs: { seed: -1, positive: ['2', 0], negative: ['3', 0], latent_image: ['1', 0] } },
  5: { class_type: 'SaveImage', inputs: { images: ['4', 0] } },
};

export async function listen(app) {
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

async function decode(source) {
  const bytes = typeof source === 'string' ? Buffer.from(source, 'base64') : Buffer.from(await source.arrayBuffer());
  const { data, info } = await sharp(bytes)
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

function demand(holds, message) {
  if (!holds) throw new Error(message);
}

const whiteIsHole =
  ({ data }) =>
  (i) =>
    data[i * 4] > 127;
const clearIsHole =
  ({ data }) =>
  (i) =>
    data[i * 4 + 3] === 0;

const ROUTES = {
  openai(app, mock, paint) {
    app.use((c, next) =>
      c.req.header('authorization') === `Bearer ${KEY}`
        ? next()
        : c.json({ error: { message: 'Incorrect API key provided: sk-wr***rong.', code: 'invalid_api_key' } }, 401),
    );
    app.get('/v1/models/:id', (c) => c.json({ id: c.req.param('id') }));
    const png = z.file().mime('image/png');
    const form = z.strictObject({
      model: z.enum(['gpt-image-1', 'gpt-image-1.5', 'gpt-image-2']),
      prompt: z.string().min(1).max(32_000),
      image: png.max(50e6),
      mask: png.max(4e6),
      size: z.string(),
      background: z.enum(['opaque', 'auto']).optional(),
      n: z.literal('1').optional(),
    });
    app.post('/v1/images/edits', async (c) => {
      const body = form.parse(await c.req.parseBody());
      const [width, height] = body.size.split('x').map(Number);
      const [long, short] = [Math.max(width, height), Math.min(width, height)];
      const free =
        width % 16 === 0 &&
        height % 16 === 0 &&
        long <= Math.min(3840, 3 * short) &&
        long * short >= 655_360 &&
        long * short <= 8_294_400;
      demand(body.model === 'gpt-image-2' ? free : short === 1024 && [1024, 1536].includes(long), 'Invalid size');
      const result = await paint(await decode(body.image), await decode(body.mask), clearIsHole, body.prompt);
      return c.json({
        created: 1,
        data: [{ b64_json: result.toString('base64') }],
        usage: { input_tokens: 300, output_tokens: 700 },
      });
    });
  },

  gemini(app, mock, paint) {
    app.use((c, next) =>
      c.req.header('x-goog-api-key') === KEY
        ? next()
        : c.json({ error: { code: 400, message: 'API key not valid.' } }, 400),
    );
    app.get('/v1beta/models/:id', (c) => c.json({ name: `models/${c.req.param('id')}` }));
    const picture = z.strictObject({
      inlineData: z.strictObject({ mimeType: z.literal('image/png'), data: z.base64() }),
    });
    const request = z.strictObject({
      contents: z.tuple([
        z.strictObject({
          role: z.literal('user'),
          parts: z.tuple([picture, picture, z.strictObject({ text: z.string() })]),
        }),
      ]),
      generationConfig: z.strictObject({
        responseModalities: z.array(z.enum(['TEXT', 'IMAGE'])),
        imageConfig: z.strictObject({
          aspectRatio: z.enum(['1:1', '2:3', '3:2', '3:4', '4:3', '9:16', '16:9', '21:9']),
        }),
      }),
    });
    app.post('/v1beta/models/:call{.+:generateContent}', async (c) => {
      const [image, mask, { text }] = request.parse(await c.req.json()).contents[0].parts;
      const result = await paint(
        await decode(image.inlineData.data),
        await decode(mask.inlineData.data),
        whiteIsHole,
        text,
      );
      const parts = [
        { text: 'Here it is.' },
        { inlineData: { mimeType: 'image/png', data: result.toString('base64') } },
      ];
      return c.json({
        candidates: [{ content: { parts }, finishReason: 'STOP' }],
        usageMetadata: { totalTokenCount: 1000 },
      });
    });
  },

  a1111(app, mock, paint) {
    app.get('/sdapi/v1/sd-models', (c) => c.json([{ title: 'inpaint.safetensors [1a2b]', model_name: 'inpaint' }]));
    const side = z.int().min(64).max(2048).multipleOf(8);
    const request = z.looseObject({
      init_images: z.tuple([z.base64()]),
      mask: z.base64(),
      prompt: z.string(),
      width: side,
      height: side,
      inpainting_mask_invert: z.literal(0),
    });
    app.post('/sdapi/v1/img2img', async (c) => {
      const body = request.parse(await c.req.json());
      const byAlphaIfAny = (mask) =>
        mask.data.some((value, at) => at % 4 === 3 && value < 255)
          ? (i) => mask.data[i * 4 + 3] > 128
          : whiteIsHole(mask);
      const result = await paint(await decode(body.init_images[0]), await decode(body.mask), byAlphaIfAny, body.prompt);
      return c.json({ images: [result.toString('base64')], parameters: {}, info: body.prompt });
    });
  },

  iopaint(app, mock, paint) {
    app.get('/api/v1/model', (c) => c.json({ name: 'model', need_prompt: !mock.erasesOnly }));
    const request = z.looseObject({
      image: z.base64(),
      mask: z.base64(),
      prompt: z.string(),
      hd_strategy: z.enum(['Original', 'Resize', 'Crop']),
    });
    app.post('/api/v1/inpaint', async (c) => {
      const body = request.parse(await c.req.json());
      return c.body(await paint(await decode(body.image), await decode(body.mask), whiteIsHole, body.prompt));
    });
  },

  comfyui(app, mock, paint) {
    const files = new Map();
    app.get('/object_info', (c) =>
      c.json(Object.fromEntries(Object.values(WORKFLOW).map((node) => [node.class_type, {}]))),
    );
    app.post('/upload/image', async (c) => {
      const { image, type = 'input' } = await c.req.parseBody();
      files.set(`${image.name} [${type}]`, image);
      return c.json({ name: image.name, subfolder: '', type });
    });
    app.post('/prompt', async (c) => {
      const { prompt } = await c.req.json();
      demand(files.has(prompt[1].inputs.image), 'Invalid image file');
      demand(prompt[4].inputs.seed >= 0 && prompt[3].inputs.text === 'blurry', 'Prompt outputs failed validation');
      const image = await decode(files.get(prompt[1].inputs.image));
      files.set('result.png', await paint(image, image, clearIsHole, prompt[2].inputs.text));
      return c.json({ prompt_id: 'run', number: 0, node_errors: {} });
    });
    const outputs = { 5: { images: [{ filename: 'result.png', subfolder: '', type: 'output' }] } };
    app.get('/history/run', (c) =>
      c.json(
        mock.history ?? {
          run: { outputs, status: { status_str: 'success', messages: [['execution_start', { prompt_id: 'run' }]] } },
        },
      ),
    );
    app.get('/view', (c) => c.body(files.get(c.req.query('filename'))));
    app.get('/queue', (c) => c.json({ queue_running: [[0, 'run']], queue_pending: [] }));
    app.on('POST', ['/queue', '/interrupt'], (c) => c.body(null));
  },
};

/** Set `mock.answer` to take over the POST requests. `mock.posts` has their paths, and `mock.prompts` what was asked. */
export async function mockService(kind) {
  const mock = { posts: [], prompts: [] };
  const app = new Hono();
  app.onError((error, c) => c.json({ error: { message: error.message } }, 400));
  app.post('*', async (c, next) => {
    mock.posts.push(c.req.path);
    return (await mock.answer?.(c)) ?? next();
  });
  ROUTES[kind](app, mock, async (image, mask, reading, prompt) => {
    demand(image.width === mask.width && image.height === mask.height, 'The mask must be the size of the image');
    mock.prompts.push(prompt);
    const [isHole, data] = [reading(mask), Buffer.from(image.data)];
    for (let i = 0; i < data.length / 4; i++) if (isHole(i)) data.set(RED, i * 4);
    const painted = sharp(data, { raw: { width: image.width, height: image.height, channels: 4 } });
    return painted
      .withExif({ IFD0: { ImageDescription: prompt } })
      .png({ compressionLevel: 1 })
      .toBuffer();
  });
  const url = await listen(app);
  mock.entry = { kind, url, key: KEY, workflow: kind === 'comfyui' ? JSON.stringify(WORKFLOW) : undefined };
  return mock;
}
