import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { clearHolePng, formOf, pngFile } from './encode';
import type { Link } from './link';
import { selfHosted } from './self-hosted';
import type { Adapter } from './service';
import { fillWorkflow } from './workflow';

const POLL_MS = 250;

const storedImage = z.object({ filename: z.string(), subfolder: z.string(), type: z.string() });
const run = z.object({
  outputs: z.record(z.string(), z.object({ images: z.array(storedImage).optional() })),
  status: z
    .object({
      status_str: z.string(),
      messages: z.array(z.tuple([z.string(), z.object({ exception_message: z.string().optional() })])),
    })
    .nullish(),
});
const queue = z.object({ queue_running: z.array(z.array(z.unknown())) });

export const comfyui: Adapter = {
  ...selfHosted,
  title: 'ComfyUI',
  defaultUrl: 'http://127.0.0.1:8188',

  async probe(link, { workflow = {} }) {
    const known = await link.json(z.record(z.string(), z.unknown()), '/object_info');
    const missing = Object.values(workflow).filter((node) => !Object.hasOwn(known, node.class_type));
    if (missing.length === 0) return { followsPrompts: true };
    throw link.failure('not_found', 'lacks nodes of this workflow', missing.map((node) => node.class_type).join(', '));
  },

  async paint(link, { workflow = {} }, { image, hole, prompt }) {
    // ComfyUI empties its temp folder when it starts, but keeps its input folder for good.
    const file = pngFile(await clearHolePng(image, hole, image.data), `tabbrush-${randomUUID()}.png`);
    const upload = formOf({ image: file, type: 'temp' });
    const { name } = await link.json(z.object({ name: z.string() }), '/upload/image', upload);
    const { prompt_id: id } = await link.json(z.object({ prompt_id: z.string() }), '/prompt', {
      prompt: fillWorkflow(workflow, `${name} [temp]`, prompt),
    });
    const { outputs, status } = await finished(link, id).catch(async (error: unknown) => {
      await withdraw(link.forCleanup(), id).catch(() => {});
      throw error;
    });
    if (status?.status_str === 'error') {
      const cause = status.messages.find(([, data]) => data.exception_message)?.[1].exception_message;
      throw link.failure('service_error', 'stopped the workflow', cause);
    }
    const images = Object.values(outputs).flatMap((output) => output.images ?? []);
    const result = images.findLast(({ type }) => type === 'output') ?? images.at(-1);
    return result ? link.bytes(`/view?${new URLSearchParams(result)}`) : new Uint8Array();
  },
};

async function finished(link: Link, id: string): Promise<z.infer<typeof run>> {
  for (;;) {
    const history = await link.json(z.record(z.string(), run), `/history/${encodeURIComponent(id)}`);
    if (Object.hasOwn(history, id)) return history[id];
    await sleep(POLL_MS);
  }
}

async function withdraw(link: Link, id: string): Promise<void> {
  await link.bytes('/queue', { delete: [id] });
  // Older servers interrupt whatever runs, which may be somebody else's work.
  const { queue_running } = await link.json(queue, '/queue');
  if (queue_running.some((item) => item[1] === id)) await link.bytes('/interrupt', { prompt_id: id });
}
