import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Model } from './catalog';

/** `HF_ENDPOINT` names a mirror, as it does for the hub's own clients. */
export function weightsUrl({ repository, revision, file }: Model): string {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  return `${hub}/${repository}/resolve/${revision}/${file}`;
}

/** Writes the model's weights to `target`, and throws unless they are exactly the ones in the catalogue. */
export async function fetchWeights(
  model: Model,
  target: string,
  from: string | undefined,
  signal: AbortSignal | undefined,
  onProgress: (fraction: number) => void,
): Promise<void> {
  const source = from === undefined ? await download(model, signal) : openLocal(model, from);
  const hash = createHash('sha256');
  let size = 0;
  async function* checked(): AsyncIterable<Uint8Array> {
    for await (const chunk of source) {
      hash.update(chunk);
      if ((size += chunk.length) > model.bytes) return;
      onProgress(size / model.bytes);
      yield chunk;
    }
  }
  await pipeline(checked, createWriteStream(target, { flush: true }), { signal }).catch((error: Error) => {
    throw new Error(`Copying ${model.file} broke off after ${size} of ${model.bytes} bytes (${error.message}).`);
  });
  if (hash.digest('hex') !== model.sha256) {
    throw new Error(`${model.file} is damaged or another file: its SHA-256 checksum is not ${model.sha256}.`);
  }
}

async function download(model: Model, signal?: AbortSignal): Promise<AsyncIterable<Uint8Array>> {
  const url = weightsUrl(model);
  const advice = 'You can save that file yourself, and name its folder with --from.';
  const response = await fetch(url, { signal }).catch(() => {
    throw new Error(`Cannot reach ${url}. ${advice}`);
  });
  if (!response.ok || !response.body) throw new Error(`${url} answered HTTP ${response.status}. ${advice}`);
  return response.body as unknown as AsyncIterable<Uint8Array>;
}

function openLocal({ file }: Model, from: string): AsyncIterable<Uint8Array> {
  const path = statSync(from, { throwIfNoEntry: false })?.isFile() ? from : join(from, file);
  if (!existsSync(path)) throw new Error(`There is no ${file} in ${from}.`);
  return createReadStream(path);
}
