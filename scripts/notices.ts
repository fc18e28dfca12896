import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^[^\0]*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** The licence of each package that a bundle took one of these files from, which those licences ask to be passed on. */
export function noticesFor(files: Iterable<string>): string {
  const folders = new Set([...files].flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (name: string): string => readFileSync(join(folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
  return notices.join(`\n${'-'.repeat(80)}\n`);
}
