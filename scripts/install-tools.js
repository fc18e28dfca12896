// `npm pack` in a fresh clone, and a global install from a folder or a git URL, run `prepare` without installing the
// development packages that the build needs. This file can therefore use none of them.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/wxt')) {
  // npm hands its own settings down through the environment, so those of a global install or a dry run are undone.
  const here = '--global=false --location=project --prefix=. --dry-run=false';
  execSync(`npm ci ${here} --include=dev --ignore-scripts --no-audit --no-fund`, { stdio: ['ignore', 2, 2] });
}
