// Pairs the edges that run into the hole, so that horizons, wires and outlines go on through it.
import { maskBounds } from '../../protocol/mask';
import { paintBand, type Band } from './bands';
import { ALPHA, CHANNELS, KNOWN, type Level } from './level';
import { findStubs, HALF_WIDTH, PROFILE_LENGTH, profileAt, type Stub } from './stubs';

/** A way for an edge to go on. Any that joins two stubs costs less than 1. */
interface Line extends Band {
  cost: number;
  /** The lengths of two straight legs that meet at a right angle, if it is a corner and not a curve. */
  legs?: [number, number];
}

const MOST_BEND = 0.85;
/** The most that two profiles may differ, as a share of their contrast. */
const MOST_MISMATCH = 0.45;
/** The longest line, over the length that was read of its ends. A coarser level reads more of them. */
const MOST_STRETCH = 40;
/** With nothing to confirm it on the other side, an edge must vary this many times more across than along. */
const LONE_CLARITY = 15;
/** How much of the way across it goes. It is little, since it may be the rest of the very thing that is to go. */
const LONE_SHARE = 0.2;

/** Paints the lines that cross the hole, and pins their pixels. */
export function drawLines(level: Level): void {
  const { width, height } = maskBounds(level.hole);
  // A longer way across needs a truer aim, so more of each edge is read.
  const stubs = findStubs(level, Math.min(5, Math.max(1.2, Math.min(width, height) / 35)));
  const weights = new Float32Array(level.holeCount);
  for (const line of chooseLines(level, stubs)) {
    const { from, to, legs } = line;
    const bands = legs ? [straightOn(from, legs[0] - HALF_WIDTH), straightOn(to, legs[1] - HALF_WIDTH)] : [line];
    for (const band of bands) paintBand(level, band, weights);
  }
}

function chooseLines(level: Level, stubs: Stub[]): Line[] {
  const candidates = stubs.flatMap((from, i) => [
    runOn(level, from),
    ...stubs.slice(i + 1).map((to) => join(from, to)),
  ]);
  const chosen: Line[] = [];
  for (const line of candidates.filter((line) => line !== undefined).sort((a, b) => a.cost - b.cost)) {
    if (!chosen.some((better) => clash(better, line))) chosen.push(line);
  }
  return chosen;
}

const wrap = (angle: number): number => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
const gap = (a: Stub, b: Stub): number => Math.hypot(a.x - b.x, a.y - b.y);
/** How far off a stub's angle may be. */
const slackOf = ({ noise, contrast, span }: Stub): number => (0.3 + 2 * Math.sqrt(noise / contrast)) / span;
const isUpright = ({ angle }: Stub): boolean => Math.abs(Math.sin(2 * angle)) < 0.05;

/** The line from one stub to the other, if they face each other and look alike. */
function join(from: Stub, to: Stub): Line | undefined {
  const length = gap(from, to);
  const heading = Math.atan2(to.y - from.y, to.x - from.x);
  const leaving = wrap(from.angle - heading);
  const arriving = wrap(to.angle + Math.PI - heading);
  const bend = (leaving - arriving) / 2;
  const corner =
    isUpright(from) && isUpright(to) && leaving * arriving < 0 && Math.abs(Math.abs(bend) - Math.PI / 4) < 0.1;
  // On an arc, the two angles cancel.
  const allowance = 0.03 + slackOf(from) + slackOf(to) + 4 / length + 0.5 * Math.abs(bend);
  const kink = corner ? 0 : Math.abs(leaving + arriving) / allowance;
  if (length < 2 * HALF_WIDTH || Math.abs(bend) > MOST_BEND || kink > 1) return undefined;

  const { slide, mismatch } = align(from, to);
  // The shorter and less clear the ends are, the less a line between them is believed, and a curve least.
  const murk = from.noise / from.contrast + to.noise / to.contrast;
  const stretch = length / from.span / MOST_STRETCH;
  const cost = mismatch / MOST_MISMATCH + 0.5 * kink * kink + stretch + Math.abs(bend) * (0.3 + 4 * murk + 2 * stretch);
  if (cost >= 1) return undefined;
  const legs: Line['legs'] = corner ? [length * Math.cos(leaving), length * Math.cos(arriving)] : undefined;
  return { from, to, bend: Math.abs(bend) < 0.04 ? 0 : bend, slide, cost, legs };
}

/** The slide that makes two profiles most alike, and how much they then differ. */
function align(from: Stub, to: Stub): { slide: number; mismatch: number } {
  const best = { slide: 0, mismatch: Infinity };
  for (let slide = -HALF_WIDTH; slide <= HALF_WIDTH; slide += 0.5) {
    let sum = 0;
    for (let side = -HALF_WIDTH; side <= HALF_WIDTH; side++) {
      for (let c = 0; c <= ALPHA; c++) {
        sum += (profileAt(from, side - slide / 2, c) - profileAt(to, -side - slide / 2, c)) ** 2;
      }
    }
    const mismatch = sum / PROFILE_LENGTH / (from.contrast + to.contrast);
    if (mismatch < best.mismatch) Object.assign(best, { slide, mismatch });
  }
  return best;
}

/** A clear edge with no partner goes straight on: to the picture's border if the hole reaches it, else part of the way. */
function runOn({ width, height, states }: Level, from: Stub): Line | undefined {
  if (from.contrast < LONE_CLARITY * from.noise) return undefined;
  for (let length = 2; ; length++) {
    const x = Math.round(from.x + length * Math.cos(from.angle));
    const y = Math.round(from.y + length * Math.sin(from.angle));
    const inset = Math.min(x, y, width - 1 - x, height - 1 - y);
    if (inset < -HALF_WIDTH) return { ...straightOn(from, length), cost: 1 };
    if (length < (from.span * MOST_STRETCH) / 4 && (inset < 0 || states[y * width + x] !== KNOWN)) continue;
    const part = Math.min(from.span, LONE_SHARE * length) - HALF_WIDTH;
    return part > 1 ? { ...straightOn(from, part), cost: 1 + from.noise / from.contrast } : undefined;
  }
}

function straightOn(from: Stub, length: number): Band {
  const [x, y] = [from.x + length * Math.cos(from.angle), from.y + length * Math.sin(from.angle)];
  const profile = from.profile.map((_, i) => profileAt(from, HALF_WIDTH - Math.floor(i / CHANNELS), i % CHANNELS));
  return { from, to: { ...from, x, y, profile }, bend: 0, slide: 0 };
}

/** Whether a better line makes `line` unlikely: they share just one end, or cross as real lines seldom do. */
function clash(better: Line, line: Line): boolean {
  const gaps = [line.from, line.to].map((end) => Math.min(gap(end, better.from), gap(end, better.to)));
  const [nearer, farther] = [Math.min(...gaps), Math.max(...gaps)];
  if (nearer === 0 || (nearer <= 2 * HALF_WIDTH && farther > 5 * HALF_WIDTH)) return true;
  const shallow = Math.abs(Math.sin(line.from.angle - better.from.angle)) < 0.3;
  return straddles(line, better) && straddles(better, line) && (shallow || line.cost > 1 || Math.abs(line.bend) > 0.15);
}

/** Whether a line's ends lie on both sides of another. */
function straddles(line: Line, { from, to }: Line): boolean {
  const isLeft = ({ x, y }: Stub): boolean => (to.x - from.x) * (y - from.y) > (to.y - from.y) * (x - from.x);
  return isLeft(line.from) !== isLeft(line.to);
}
