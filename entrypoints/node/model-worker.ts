import workerpool from 'workerpool';
import { runSession } from '../../src/engines/models/session';
import { segment } from '../../src/engines/subject/sam/segment';

workerpool.worker({ run: runSession, segment });
