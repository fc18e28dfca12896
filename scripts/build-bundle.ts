// Packs the built program as an MCP bundle. It holds native modules, so each system and processor has its own.
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { packExtension } from '@anthropic-ai/mcpb';
import spawn from 'cross-spawn';
import project from '../package.json' with { type: 'json' };

const { os, cpu } = parseArgs({
  options: { os: { type: 'string', default: process.platform }, cpu: { type: 'string', default: process.arch } },
}).values;

const manifest = {
  manifest_version: '0.3',
  name: project.name,
  display_name: 'TabBrush',
  version: project.version,
  description: project.description,
  author: { name: 'TabBrush' },
  license: project.license,
  icon: '.output/chrome-mv3/icon/128.png',
  server: {
    type: 'node',
    entry_point: project.bin.tabbrush,
    mcp_config: { command: 'node', args: [`\${__dirname}/${project.bin.tabbrush}`, 'mcp'] },
  },
  tools_generated: true,
  compatibility: { platforms: [os], runtimes: { node: project.engines.node } },
};

const stage = await mkdtemp(join(tmpdir(), 'tabbrush-bundle-'));
try {
  for (const path of [...project.files, 'LICENSE', 'package.json', 'package-lock.json'].filter(existsSync)) {
    await cp(path, join(stage, path), { recursive: true });
  }
  await writeFile(join(stage, 'manifest.json'), JSON.stringify(manifest, null, 2));
  const target = [`--os=${os}`, `--cpu=${cpu}`, ...(os === 'linux' ? ['--libc=glibc'] : [])];
  const install = ['ci', '--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund', ...target];
  if (spawn.sync('npm', install, { cwd: stage, stdio: 'inherit' }).status !== 0) throw new Error('npm ci failed.');
  const outputPath = resolve('.output', `${project.name}-${project.version}-${os}-${cpu}.mcpb`);
  if (!(await packExtension({ extensionPath: stage, outputPath, silent: true }))) throw new Error('Packing failed.');
  console.log(outputPath);
} finally {
  await rm(stage, { recursive: true, force: true });
}
