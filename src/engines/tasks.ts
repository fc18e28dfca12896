import { removeFill } from './remove/index';
import { retexture } from './remove/retexture';
import { blur, pixelate } from './local/obscure';
import { adjust, recolor, tint } from './local/colour';
import { blend } from './paint/blend';
import type { Raster } from './picture';

export type Progress = (fraction: number) => void;

/** Changes `image` in place, where `inside` has a byte that is not 0. */
type Task<Options> = (image: Raster, inside: Uint8Array, options: Options, onProgress: Progress) => void;

const remove: Task<null> = ({ data, width, height }, hole, _options, onProgress) =>
  removeFill(data, hole, width, height, onProgress);

/** The pixel work that may run in a worker thread. */
export const TASKS = { remove, retexture, blur, pixelate, adjust, recolor, tint, blend };

export type TaskName = keyof typeof TASKS;
export type TaskOptions<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[2];

export function performTask(name: TaskName, ...args: Parameters<Task<unknown>>): void {
  (TASKS[name] as Task<unknown>)(...args);
}
