import { rgb } from 'culori';
import { fail } from '../../protocol/errors';
import type { Rgba } from './colour';

export function parseColour(text: string): Rgba {
  const parsed = rgb(text.trim().toLowerCase());
  if (!parsed) throw fail('invalid_arguments', 'color must be a CSS colour, such as "black" or "#ff8800".');
  const bytes = Uint8ClampedArray.of(...[parsed.r, parsed.g, parsed.b, parsed.alpha ?? 1].map((part) => part * 255));
  if (bytes[3] === 0) {
    throw fail('invalid_arguments', 'A transparent color would change nothing. To erase a thing, use remove.');
  }
  return [bytes[0], bytes[1], bytes[2], bytes[3]];
}
