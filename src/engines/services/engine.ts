import { fail } from '../../protocol/errors';
import type { Engine } from '../engine';
import { localIntent } from '../intent';
import { ADAPTERS } from './adapters';
import { operationsOf, type Service } from './service';

/** Describes what should be there. Naming the thing to remove would make a diffusion model paint it. */
const REMOVAL_PROMPT = 'Empty background that continues its surroundings seamlessly, with nothing in front of it.';

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

export function engineOf(service: Service): Engine {
  const { bills } = ADAPTERS[service.kind];
  return {
    name: service.name,
    operations: operationsOf(service),
    uploads: bills || !isLoopback(service.url),
    bills,
    async prepare(operation, { prompt = '' }) {
      if (operation === 'generate' && !prompt.trim()) {
        throw fail('invalid_arguments', 'generate needs a prompt that says what to paint in the selection.');
      }
      const removes = operation === 'remove' || localIntent(prompt) === 'remove';
      const wish = { removes, prompt: operation === 'remove' ? REMOVAL_PROMPT : prompt };
      const { runService } = await import('./run');
      return (picture, mask, hooks) => runService(service, wish, picture, mask, hooks);
    },
  };
}
