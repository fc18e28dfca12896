import workerpool from 'workerpool';
import { runSession } from '../../src/engines/models/session';

workerpool.worker({ run: runSession });
