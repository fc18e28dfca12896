import { join } from 'node:path';
import { Database } from './database';
import { Journal } from './journal';
import { Ledger } from './ledger';
import { Pictures } from './pictures';
import { Projects } from './projects';
import { Sweeper } from './sweeper';
import { Thumbnails } from './thumbnails';

export interface Store {
  database: Database;
  pictures: Pictures;
  thumbnails: Thumbnails;
  sweeper: Sweeper;
  projects: Projects;
  journal: Journal;
  ledger: Ledger;
}

export function openStore(home: string): Store {
  const database = new Database(join(home, 'index.sqlite'));
  const pictures = new Pictures(join(home, 'pictures'));
  const thumbnails = new Thumbnails(join(home, 'thumbnails'), pictures);
  const sweeper = new Sweeper(database, [pictures, thumbnails]);
  // Finishes any deletion that a crash cut short.
  sweeper.sweep();
  const [projects, journal, ledger] = [new Projects(database, pictures), new Journal(database), new Ledger(database)];
  return { database, pictures, thumbnails, sweeper, projects, journal, ledger };
}

/** For bookkeeping that must not fail the work it is about, as when the disk is full. */
export function ifPossible(write: () => void): void {
  try {
    write();
  } catch (error) {
    console.error(error);
  }
}
