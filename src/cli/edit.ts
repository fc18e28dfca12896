import { LOCAL_OPERATIONS } from '../engines/local/run';
import { pictureOf } from '../engines/picture';
import { paste, runEdit } from '../engines/pipeline';
import { planEdit } from '../engines/plan';
import { stopWorkers } from '../engines/workers';
import { homePath } from '../home/paths';
import type { EditOptions } from '../protocol/edit';
import { fail } from '../protocol/errors';
import { wholeOf } from '../protocol/geometry';
import { readMask, readPicture } from './picture-input';
import { checkOutput, writePicture } from './picture-output';
import { progressBar } from './progress';

export interface EditFlags extends EditOptions {
  mask: string;
  output: string;
  overwrite?: boolean;
}

export async function editFile(path: string, flags: EditFlags): Promise<void> {
  const { mask: maskPath, output, overwrite, ...options } = flags;
  const plan = await planEdit(await checked(options), homePath());
  const [image, maskImage] = await Promise.all([readPicture(path), readPicture(maskPath)]);
  const mask = readMask(maskImage, image);
  // Before the work, which may be paid for.
  checkOutput(output, overwrite ? [] : [path, maskPath], image);

  const progress = progressBar(`${plan.operation} with ${plan.engine}`);
  let paidFor = false;
  try {
    const patches = await runEdit(plan, pictureOf(image), mask, {
      inline: true,
      onProgress: progress.show,
      onUnfinished: (finished, done) => {
        paste(finished, done, image.data, wholeOf(image));
        paidFor = plan.bills;
      },
      onCost: ({ amount, unit }) => console.error(`${plan.engine} reports ${amount} ${unit}`),
    });
    paste(patches, mask, image.data, wholeOf(image));
  } catch (error) {
    if (paidFor) {
      const kept = `${output}.unfinished-${Date.now()}.png`;
      await writePicture(kept, image);
      console.error(`The part that was finished and billed is in ${kept}`);
    }
    throw error;
  } finally {
    progress.end();
    await stopWorkers();
  }
  await writePicture(output, image);
}

/** The schema takes longer to load than a small edit takes to run, so a bare local operation goes without it. */
async function checked(options: EditOptions): Promise<EditOptions> {
  const { operation, ...rest } = options;
  if (operation && LOCAL_OPERATIONS.includes(operation) && Object.keys(rest).length === 0) return options;
  const { editOptions } = await import('../protocol/edit');
  const { data, error } = editOptions.safeParse(options);
  if (data) return data;
  throw fail('invalid_arguments', error.issues.map(({ path, message }) => `--${path.join()}: ${message}`).join('\n'));
}
