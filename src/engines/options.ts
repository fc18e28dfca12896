import type { EditOptions, Operation } from '../protocol/edit';
import { fail } from '../protocol/errors';
import type { LocalEdit } from './local/run';

const OPERATIONS_BY_OPTION = {
  strength: ['blur', 'pixelate'],
  color: ['fill', 'recolor'],
  brightness: ['adjust'],
  contrast: ['adjust'],
  saturation: ['adjust'],
} satisfies Partial<Record<keyof EditOptions, Operation[]>>;

/** An option that the operation would ignore means that the caller expects another edit. */
export function refuseStrayOptions(options: EditOptions, operation: Operation): void {
  for (const [option, operations] of Object.entries<Operation[]>(OPERATIONS_BY_OPTION)) {
    if (options[option as keyof EditOptions] === undefined || operations.includes(operation)) continue;
    const fits = operations.join(' or ');
    throw fail('invalid_arguments', `${option} is not an option of ${operation}. Leave it out, or use ${fits}.`);
  }
}

export async function localEditOf(options: EditOptions, operation: LocalEdit['operation']): Promise<LocalEdit> {
  switch (operation) {
    case 'remove':
      return { operation };
    case 'blur':
    case 'pixelate':
      return { operation, strength: options.strength };
    case 'fill':
    case 'recolor': {
      if (!options.color) throw fail('invalid_arguments', `${operation} needs color: a CSS colour, such as "black".`);
      const { parseColour } = await import('./local/parse-colour');
      return { operation, colour: parseColour(options.color) };
    }
    case 'adjust': {
      const { brightness = 0, contrast = 0, saturation = 0 } = options;
      if (brightness || contrast || saturation) return { operation, brightness, contrast, saturation };
      throw fail('invalid_arguments', 'adjust needs brightness, contrast or saturation: from -1 to 1, and not 0.');
    }
  }
}
