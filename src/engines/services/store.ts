import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import writeFile from 'write-file-atomic';
import { ensureFolder } from '../../home/paths';
import { fail } from '../../protocol/errors';
import { servicesFolder } from '../folders';
import { serviceName, serviceSchema, type Service } from './service';

const pathOf = (home: string, name: string): string => join(servicesFolder(home), `${name}.json`);

/** The newest first. */
export async function readServices(home: string): Promise<Service[]> {
  if (!existsSync(servicesFolder(home))) return [];
  const names = (await readdir(servicesFolder(home)))
    .filter((file) => file.endsWith('.json'))
    .map((file) => basename(file, '.json'))
    .filter((name) => serviceName.safeParse(name).success);
  const services = await Promise.all(names.map((name) => readService(home, name)));
  return services.sort((a, b) => b.addedAt - a.addedAt);
}

async function readService(home: string, name: string): Promise<Service> {
  try {
    const text = new TextDecoder().decode(await readFile(pathOf(home, name)));
    return serviceSchema.parse({ ...JSON.parse(text), name });
  } catch {
    // The parser's own message would quote the file, key and all.
    throw fail('engine_unavailable', `The settings of "${name}" are damaged. Run: tabbrush engine remove ${name}`);
  }
}

export async function writeService(home: string, service: Service): Promise<void> {
  ensureFolder(servicesFolder(home));
  await writeFile(pathOf(home, service.name), JSON.stringify(service, null, 2), { mode: 0o600 });
}

/** Whether there was one. */
export async function deleteService(home: string, name: string): Promise<boolean> {
  if (!serviceName.safeParse(name).success || !existsSync(pathOf(home, name))) return false;
  await rm(pathOf(home, name));
  return true;
}
