import type { Command } from 'commander';
import type { EditFlags } from './edit';

export function addEditCommand(program: Command): void {
  program
    .command('edit')
    .description('edit part of a picture file, with no hub or browser')
    .argument('<image>', 'a JPEG, PNG, WebP or AVIF file')
    .requiredOption('--mask <file>', 'a picture of the same size, white where the edit goes')
    .requiredOption('-o, --output <file>', 'where the result goes: .png, .jpg, .webp or .avif')
    .option('--operation <name>', 'remove, blur, pixelate, fill, recolor, adjust or generate')
    .option('--prompt <text>', 'what to generate')
    .option('--engine <name>', 'a name from "tabbrush engine list"')
    .option('--strength <amount>', 'blur, pixelate: above 0, up to 1 (default: 0.5)', Number)
    .option('--color <colour>', 'fill, recolor: a CSS colour')
    .option('--brightness <amount>', 'adjust: -1 to 1', Number)
    .option('--contrast <amount>', 'adjust: -1 to 1', Number)
    .option('--saturation <amount>', 'adjust: -1 to 1', Number)
    .option('--overwrite', 'let the output replace the image or the mask')
    .action(async (image: string, flags: EditFlags) => (await import('./edit')).editFile(image, flags));
}
