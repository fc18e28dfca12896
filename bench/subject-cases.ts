import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { crop, type Raster } from '../src/engines/picture';
import { resize } from '../src/engines/resize';
import { decodePicture } from '../src/engines/sharp';
import type { SubjectPicture } from '../src/engines/subject/index';
import { within } from '../src/engines/subject/view';
import { pad, wholeOf, type Point, type Rect } from '../src/protocol/geometry';
import {
  combineMasks,
  growMask,
  isEmptyMask,
  maskArea,
  maskBounds,
  maskOfBitmap,
  maskOfRect,
  type Mask,
} from '../src/protocol/mask';

export interface Case {
  name: string;
  raster: Raster;
  truth: Mask;
  /** Pixels that the labels leave undecided. They do not count. */
  unsure: Mask;
  box: Rect;
  point: Point;
}

export function subjectPicture(raster: Raster): SubjectPicture {
  const { width, height } = raster;
  return {
    size: { width, height },
    render: async (rect, output) => (await resize({ ...rect, data: crop(raster, rect) }, output)).data,
  };
}

export async function readLevels(path: string, keep: (level: number) => boolean): Promise<Mask> {
  const image = await decodePicture(path, 1e8);
  const kept = Uint8Array.from({ length: image.width * image.height }, (_, i) => Number(keep(image.data[i * 4])));
  return maskOfBitmap(kept, wholeOf(image));
}

/** Each NAME.jpg with a NAME.mask.png, in which white is the subject and grey is undecided. */
export async function labelledCases(folder: string): Promise<Case[]> {
  const names = readdirSync(folder).flatMap((file) => /^(.*)\.mask\.png$/.exec(file)?.[1] ?? []);
  return Promise.all(
    names.map(async (name) => {
      const labels = join(folder, `${name}.mask.png`);
      const [truth, unsure] = [
        await readLevels(labels, (level) => level > 200),
        await readLevels(labels, (level) => level > 50 && level <= 200),
      ];
      return caseOf(name, await decodePicture(join(folder, `${name}.jpg`), 1e8), truth, unsure);
    }),
  );
}

/** A lobed shape cut from each photograph, laid on two of the others. */
export async function compositeCases(folder: string): Promise<Case[]> {
  const files = readdirSync(folder).filter((file) => /^[^.]+\.png$/.test(file));
  const photographs = await Promise.all(files.map((file) => decodePicture(join(folder, file), 1e8)));
  return [3, 7].flatMap((offset) =>
    photographs.map((ground, index) => {
      const figure = photographs[(index + offset) % photographs.length];
      const { width, height } = ground;
      const [data, inside] = [new Uint8Array(ground.data), new Uint8Array(width * height)];
      for (let i = 0; i < inside.length; i++) {
        const [x, y] = [
          (i % width) / width - 0.5 - 0.1 * Math.sin(index),
          i / width / height - 0.5 - 0.1 * Math.cos(offset),
        ];
        const angle = Math.atan2(y, x) + index;
        const radius = (0.1 + 0.015 * index) * (1 + 0.25 * Math.sin(2 * angle) + 0.2 * Math.sin(offset * angle));
        if (Math.hypot(x, y) > radius) continue;
        inside[i] = 1;
        data.set(figure.data.subarray(i * 4, i * 4 + 4), i * 4);
      }
      const truth = maskOfBitmap(inside, wholeOf(ground));
      return caseOf(`${files[index]}+${offset}`, { width, height, data }, truth, { top: 0, rows: [] });
    }),
  );
}

/** The box is a twentieth too large on each side, and the point is deep inside the subject. */
function caseOf(name: string, raster: Raster, truth: Mask, unsure: Mask): Case {
  const bounds = maskBounds(truth);
  const box = within(raster, pad(bounds, 0.05 * Math.sqrt(bounds.width * bounds.height)));
  const room = { width: raster.width + 1, height: raster.height + 1 };
  let [core, outside] = [truth, combineMasks(maskOfRect(pad(bounds, 1)), truth, 'subtract')];
  for (let inner = core; !isEmptyMask(inner); inner = combineMasks(truth, outside, 'subtract')) {
    [core, outside] = [inner, growMask(outside, 4, room)];
  }
  return { name, raster, truth, unsure, box, point: { x: core.rows[0][0] + 0.5, y: core.top + 0.5 } };
}

export function intersectionOverUnion(found: Mask, { truth, unsure }: Case): number {
  const counted = combineMasks(found, unsure, 'subtract');
  return maskArea(combineMasks(counted, truth, 'intersect')) / maskArea(combineMasks(counted, truth, 'add'));
}
