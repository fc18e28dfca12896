import workerpool from 'workerpool';
import type { Raster } from '../../src/engines/picture';
import { SUBJECT_STEPS } from '../../src/engines/subject/steps';
import { performTask, type TaskName } from '../../src/engines/tasks';

workerpool.worker({
  ...SUBJECT_STEPS,
  task(name: TaskName, image: Raster, inside: Uint8Array, options: unknown) {
    performTask(name, image, inside, options, workerpool.workerEmit);
    return new workerpool.Transfer(image.data, [image.data.buffer as ArrayBuffer]);
  },
});
