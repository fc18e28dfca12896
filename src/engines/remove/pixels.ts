// Between the caller's straight RGBA and a level's pixels.
import { ALPHA, CHANNELS, forEachKnownRun, KNOWN, ROUGHNESS, type Level } from './level';

export function readKnown(rgba: Uint8Array, level: Level): void {
  forEachKnownRun(level, (y, start, end) => readRun(rgba, level, y * level.width + start, y * level.width + end));
}

function readRun(rgba: Uint8Array, { width, pixels, states }: Level, start: number, end: number): void {
  let left = 0;
  for (let at = start; at < end; at++) {
    const to = at * CHANNELS;
    const opacity = rgba[4 * at + ALPHA] / 255;
    pixels[to] = rgba[4 * at] * opacity;
    pixels[to + 1] = rgba[4 * at + 1] * opacity;
    pixels[to + 2] = rgba[4 * at + 2] * opacity;
    pixels[to + ALPHA] = rgba[4 * at + ALPHA];

    const light = pixels[to] + pixels[to + 1] + pixels[to + 2];
    const up = at >= width && states[at - width] === KNOWN ? to - width * CHANNELS : to;
    const across = at > start ? Math.abs(light - left) : 0;
    const down = Math.abs(light - pixels[up] - pixels[up + 1] - pixels[up + 2]);
    // The root keeps one strong edge from counting as a lot of texture.
    pixels[to + ROUGHNESS] = Math.sqrt((at > start && up < to ? 6 : 12) * (across + down));
    left = light;
  }
}

export function writeHole({ pixels, cells, holeCount }: Level, rgba: Uint8Array): void {
  const out = new Uint8ClampedArray(rgba.buffer, rgba.byteOffset, rgba.length);
  for (let cell = 0; cell < holeCount; cell++) {
    const at = cells[cell];
    const alpha = pixels[at * CHANNELS + ALPHA];
    const gain = alpha > 0.5 ? 255 / alpha : 0;
    for (let c = 0; c < ALPHA; c++) out[4 * at + c] = gain * pixels[at * CHANNELS + c];
    out[4 * at + ALPHA] = alpha;
  }
}
