import { blend, copyCells } from './blend';
import { drawChords } from './chords';
import type { Level } from './level';
import { drawLines } from './lines';
import { Matcher } from './matcher';
import { layOutPatches, type PatchGrid } from './patch-grid';
import { enlargeHole, flattenHole } from './pyramid';
import { vote } from './vote';

/** The distance between patches. */
const STRIDE = 3;
const FINEST_STRIDE = 4;
/** How much of the margin the search covers. */
const SEARCH_SHARE = 0.7;
/** Shared by a level's patches. Coarse levels have few and decide the layout, so each of theirs gets many. */
const TRIES_PER_PASS = 6000;
const FEWEST_TRIES = 6;

/**
 * Fills the hole from the coarsest level to the finest. At each, lines and chords give a smooth guide that has the
 * right structure and light, and patches from around the hole give it detail.
 */
export function synthesise(levels: Level[], margin: number, onProgress: (fraction: number) => void): void {
  let patches: PatchGrid | undefined;
  for (let index = levels.length - 1; index >= 0; index--) {
    const [level, coarser] = [levels[index], levels.at(index + 1)];
    const stage = stageOf(index, margin, onProgress);
    if (coarser) enlargeHole(coarser, level);
    else flattenHole(level);
    // Across a hole too thin for several levels, chords carry lines well enough.
    if (levels.length > 2) drawLines(level);
    const trust = drawChords(level, coarser !== undefined);
    patches = addDetail(level, trust, patches, stage);
  }
}

interface Stage {
  /** The margin around the hole, in this level's pixels. */
  reach: number;
  finest: boolean;
  report(done: number): void;
}

export function stageOf(index: number, margin: number, onProgress: (fraction: number) => void): Stage {
  // Each level takes about three times as long as the one before.
  const report = (done: number): void => onProgress((1 + 2 * done) / 3 ** (index + 1));
  return { reach: margin / 2 ** index, finest: index === 0, report };
}

/** Returns the matches that it found, unless the picture has no whole patch to offer. */
export function addDetail(
  level: Level,
  trust: Float32Array,
  coarser: PatchGrid | undefined,
  { reach, finest, report }: Stage,
): PatchGrid | undefined {
  report(0.2);
  const patches = layOutPatches(level, finest ? FINEST_STRIDE : STRIDE);
  if (!patches) return undefined;
  const guide = copyCells(level);
  const matcher = new Matcher(patches, trust, Math.max(12, SEARCH_SHARE * reach));
  matcher.start(coarser);
  const effort = Math.round(Math.min(64, Math.max(FEWEST_TRIES, TRIES_PER_PASS / patches.targets.length)));
  // Inherited matches are used once as they are: a search against the blurred guide would favour blurred patches.
  const tries = coarser ? [0, effort] : [2 * effort, effort, effort];
  tries.forEach((count, round) => {
    matcher.improve(count, round % 2 === 1);
    blend(level, vote(patches), guide, trust);
    report(0.2 + (0.8 * (round + 1)) / tries.length);
  });
  return patches;
}
