import { join } from 'node:path';

/** One file for each service that the user added. */
export function servicesFolder(home: string): string {
  return join(home, 'engines');
}

/** One folder for each installed model, and one for the runtime. A folder is there only when it is complete. */
export function modelsFolder(home: string): string {
  return join(home, 'models');
}
