import type { Store } from '../projects/store';
import type { Agents } from './agents';
import type { Browsers } from './browsers';
import type { Edits } from './edits';
import type { Access } from './file-center/access';
import type { Pairing } from './pairing';
import type { Sessions } from './sessions';

/** The parts of a running hub. */
export interface Hub {
  home: string;
  port: number;
  /** The key of local commands. */
  key: string;
  store: Store;
  agents: Agents;
  browsers: Browsers;
  pairing: Pairing;
  sessions: Sessions;
  edits: Edits;
  access: Access;
  stop(): void;
}
