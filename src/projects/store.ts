import { join } from 'node:path';
import { Database } from './database';
import { Journal } from './journal';
import { Ledger } from './ledger';
import { Pictures } from './pictures';
import { Projects } from './projects';

export interface Store {
  database: Database;
  pictures: Pictures;
  projects: Projects;
  journal: Journal;
  ledger: Ledger;
}

export function openStore(home: string): Store {
  const database = new Database(join(home, 'index.sqlite'));
  const pictures = new Pictures(join(home, 'pictures'));
  const projects = new Projects(database, pictures);
  return { database, pictures, projects, journal: new Journal(database), ledger: new Ledger(database) };
}

/** For bookkeeping that must not fail the work it is about, as when the disk is full. */
export function ifPossible(write: () => void): void {
  try {
    write();
  } catch (error) {
    console.error(error);
  }
}
