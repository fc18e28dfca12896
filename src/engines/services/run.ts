import type { Mask } from '../../protocol/mask';
import type { EditHooks } from '../hooks';
import type { Painter } from '../paint/painter';
import { runPainter } from '../paint/run';
import type { Patch, Picture, Raster } from '../picture';
import { decodePicture } from '../sharp';
import { ADAPTERS } from './adapters';
import { Link } from './link';
import type { PaintRequest, Service } from './service';

const MOST_RESULT_PIXELS = 64_000_000;
/** Services do not say how far they are, so progress is an estimate that is at one half after this long. */
const TYPICAL_MS = 20_000;

export function runService(
  service: Service,
  wish: Pick<PaintRequest, 'prompt' | 'removes'>,
  picture: Picture,
  mask: Mask,
  hooks: EditHooks,
): Promise<Patch[]> {
  const adapter = ADAPTERS[service.kind];
  const painter: Painter = {
    nativeSide: adapter.nativeSide,
    fit: (crop) => adapter.fit(crop, service),
    async paint(image, hole, { signal, onProgress, onCost = () => {} }) {
      const link = new Link(service, adapter, wish.prompt, signal);
      const start = Date.now();
      const ticker = setInterval(() => onProgress?.(1 - TYPICAL_MS / (TYPICAL_MS + Date.now() - start)), 1000);
      try {
        const result = await decode(link, await adapter.paint(link, service, { ...wish, image, hole, onCost }));
        if (isBlank(result) && !isBlank(image)) {
          throw link.failure('bad_image', 'returned a blank picture, as its safety filter or too little memory causes');
        }
        return result;
      } finally {
        clearInterval(ticker);
      }
    },
  };
  return runPainter(painter, picture, mask, hooks);
}

/** Only the pixels are kept, so the prompt that servers write into a file's metadata goes no further. */
async function decode(link: Link, bytes: Uint8Array): Promise<Raster> {
  if (bytes.length === 0) throw link.failure('empty_reply', 'answered with no picture');
  try {
    return await decodePicture(bytes, MOST_RESULT_PIXELS);
  } catch {
    throw link.failure('bad_image', 'returned a picture that cannot be read');
  }
}

/** Whether every pixel is black or clear. */
function isBlank({ data }: Raster): boolean {
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] > 0 && data[at] + data[at + 1] + data[at + 2] > 0) return false;
  }
  return true;
}
