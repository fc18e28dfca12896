// Subject selection beside OpenCV's GrabCut: npx tsx bench/subject.ts [folder of labelled pictures]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isInstalled } from '../src/engines/models/installed';
import { sharpOf } from '../src/engines/resize';
import { selectSubject, type SubjectPrompt } from '../src/engines/subject/index';
import { stopWorkers } from '../src/engines/workers';
import { homePath } from '../src/home/paths';
import { failureOf } from '../src/protocol/errors';
import { isSameSize, pad } from '../src/protocol/geometry';
import { EMPTY_MASK, type Mask } from '../src/protocol/mask';
import {
  compositeCases,
  intersectionOverUnion,
  labelledCases,
  readLevels,
  subjectPicture,
  type Case,
} from './subject-cases';

interface Trial {
  mask: Mask;
  seconds: number;
}

const folder = process.argv[2];
const cases = await (folder ? labelledCases(folder) : compositeCases('../shared/fill/set'));
const scratch = mkdtempSync(join(tmpdir(), 'tabbrush-bench-'));
const table: Record<string, Record<string, number>> = {};

function record(method: string, trials: Trial[]): void {
  const scores = trials.map(({ mask }, index) => intersectionOverUnion(mask, cases[index]));
  const mean = (values: number[]): number => Number((values.reduce((a, b) => a + b) / values.length).toFixed(3));
  table[method] = {
    'mean IoU': mean(scores),
    'IoU over 0.8': scores.filter((score) => score > 0.8).length,
    'mean seconds': mean(trials.map(({ seconds }) => seconds)),
  };
}

async function ours({ raster }: Case, prompt: SubjectPrompt, home: string): Promise<Trial> {
  const start = performance.now();
  const { mask } = await selectSubject(subjectPicture(raster), prompt, { home }).catch((error: unknown) => {
    if (failureOf(error).reason !== 'no_subject') throw error;
    return { mask: EMPTY_MASK };
  });
  return { mask, seconds: (performance.now() - start) / 1000 };
}

async function measure(method: string, home: string): Promise<void> {
  const [boxes, points]: Trial[][] = [[], []];
  for (const one of cases) {
    boxes.push(await ours(one, { box: one.box }, home));
    points.push(await ours(one, { point: one.point }, home));
  }
  record(`${method}, box`, boxes);
  record(`${method}, then a point`, points);
}

async function openCv(): Promise<Trial[]> {
  const jobs = cases.map(({ raster, box }, index) => {
    // It fails when no background is left to learn from.
    const { x, y, width, height } = isSameSize(box, raster) ? pad(box, -2) : box;
    return {
      picture: join(scratch, `${index}.png`),
      output: join(scratch, `${index}.out.png`),
      box: [x, y, width, height],
    };
  });
  await Promise.all(cases.map(({ raster }, index) => sharpOf(raster).toFile(jobs[index].picture)));
  const script = fileURLToPath(new URL('subject-grabcut.py', import.meta.url));
  const printed = execFileSync(process.env.PYTHON ?? 'python3', [script], {
    input: JSON.stringify(jobs),
    stdio: 'pipe',
  });
  const seconds = JSON.parse(printed.toString()) as number[];
  return Promise.all(
    jobs.map(async ({ output }, i) => ({ mask: await readLevels(output, Boolean), seconds: seconds[i] })),
  );
}

try {
  await openCv().then(
    (trials) => record('OpenCV GrabCut, box', trials),
    () => console.log('GrabCut was not run. It needs Python with opencv-python; PYTHON names the interpreter.'),
  );
  await measure('graph cut', scratch);
  if (isInstalled(homePath(), 'sam')) await measure('SAM', homePath());
  else console.log('SAM was not run. It needs: tabbrush engine add sam');
  console.log(`${cases.length} ${folder ? 'labelled pictures' : 'composites'}`);
  console.table(table);
} finally {
  await stopWorkers();
  rmSync(scratch, { recursive: true });
}
