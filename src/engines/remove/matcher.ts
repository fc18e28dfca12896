// PatchMatch (Barnes and others, 2009): each patch tries its neighbours' matches, and then some at random.
import { allowedShare, ALPHA, CHANNELS, HOLE, PATCH, ROUGHNESS } from './level';
import { inheritedSource, type PatchGrid } from './patch-grid';

/** What a pixel of the hole counts beside a known one, and how much more where chords are trusted. */
const GUESS_WEIGHT = 0.3;
const TRUST_WEIGHT = 0.3;
/** How far a patch's light may be corrected, and how much of the corrected difference is forgiven. */
const MOST_SHIFT = 8;
const FORGIVEN = 0.7;
/** Per pixel between a patch and its source. */
const DISTANCE_PENALTY = 0.05;
/** Squared differences favour smooth patches. Comparing roughness keeps the texture. */
const ROUGHNESS_WEIGHT = 16;
const PIXEL_ROUGHNESS_WEIGHT = 1;

export class Matcher {
  /** The patch being matched: its pixels, how much each counts, their total weight and their mean roughness. */
  private readonly target = new Float32Array(PATCH * PATCH * CHANNELS);
  private readonly weights = new Float32Array(PATCH * PATCH);
  private readonly summary = new Float64Array(2);
  private seed = 1;

  /** Random tries go up to `reach` pixels away. */
  constructor(
    private readonly patches: PatchGrid,
    private readonly trust: Float32Array,
    private readonly reach: number,
  ) {}

  start(coarser: PatchGrid | undefined): void {
    const { targets, sources, level } = this.patches;
    targets.forEach((target, index) => {
      const source = coarser ? inheritedSource(coarser, target, level.width) : -1;
      sources[index] = this.isSource(source) ? source : this.anySource();
    });
  }

  /** One pass over the patches. With no `tries`, it only brings the costs up to date. */
  improve(tries: number, backwards: boolean): void {
    const { sources, costs } = this.patches;
    for (let n = 0; n < sources.length; n++) {
      const index = backwards ? sources.length - 1 - n : n;
      this.load(index);
      costs[index] = Infinity;
      this.compare(index, sources[index]);
      if (tries === 0) continue;
      this.tryNeighbours(index);
      this.tryAtRandom(index, tries);
    }
  }

  private tryNeighbours(index: number): void {
    const { columns, indexes, places, targets, sources } = this.patches;
    for (let side = 0; side < 4; side++) {
      const place = places[index] + (side < 2 ? 1 : columns) * (side & 1 ? 1 : -1);
      const other = place >= 0 && place < indexes.length ? indexes[place] - 1 : -1;
      if (other >= 0) this.consider(index, sources[other] + targets[index] - targets[other]);
    }
  }

  private tryAtRandom(index: number, tries: number): void {
    const { targets, sources, level } = this.patches;
    for (let n = 0; n < tries; n++) {
      // Around the patch itself at first, and then mostly close around its best match.
      const fresh = n < 0.4 * tries;
      const spread = this.random() ** 2;
      const reach = fresh ? this.reach : 1.4 + this.reach * spread * spread;
      const dx = Math.floor((2 * this.random() - 1) * reach + 0.5) | 0;
      const dy = Math.floor((2 * this.random() - 1) * reach + 0.5) | 0;
      this.consider(index, (fresh ? targets[index] : sources[index]) + dy * level.width + dx);
    }
  }

  private consider(index: number, source: number): void {
    if (source !== this.patches.sources[index] && this.isSource(source)) this.compare(index, source);
  }

  private load(index: number): void {
    const { width, pixels, states, slots } = this.patches.level;
    const { target, weights, trust } = this;
    let total = 0;
    let roughness = 0;
    for (let y = 0, i = 0; y < PATCH; y++) {
      for (let x = 0, at = this.patches.targets[index] + y * width; x < PATCH; x++, at++, i++) {
        for (let c = 0; c < CHANNELS; c++) target[i * CHANNELS + c] = pixels[at * CHANNELS + c];
        weights[i] = states[at] === HOLE ? GUESS_WEIGHT + TRUST_WEIGHT * trust[slots[at] - 1] : 1;
        total += weights[i];
        roughness += weights[i] * pixels[at * CHANNELS + ROUGHNESS];
      }
    }
    this.summary[0] = total;
    this.summary[1] = roughness / total;
  }

  /** Takes `source` as the loaded patch's match if it fits better than the one so far. */
  private compare(index: number, source: number): void {
    const { level, targets, sources, costs, shifts } = this.patches;
    const { width, pixels } = level;
    const { target, weights } = this;
    const total = this.summary[0];
    const dx = (source % width) - (targets[index] % width);
    const dy = (source - targets[index] - dx) / width;
    const penalty = 1 + DISTANCE_PENALTY * Math.sqrt(dx * dx + dy * dy);
    const limit = (costs[index] / penalty) * total;

    // From one for each pixel, so that distance still decides between perfect matches.
    let squares = total;
    let red = 0;
    let green = 0;
    let blue = 0;
    let rough = 0;
    let seen = 0;
    for (let y = 0, i = 0, t = 0; y < PATCH; y++) {
      for (let x = 0, at = (source + y * width) * CHANNELS; x < PATCH; x++, i++, t += CHANNELS, at += CHANNELS) {
        const weight = weights[i];
        const r = target[t] - pixels[at];
        const g = target[t + 1] - pixels[at + 1];
        const b = target[t + 2] - pixels[at + 2];
        const a = target[t + ALPHA] - pixels[at + ALPHA];
        const q = target[t + ROUGHNESS] - pixels[at + ROUGHNESS];
        squares += weight * (r * r + g * g + b * b + a * a + PIXEL_ROUGHNESS_WEIGHT * q * q);
        red += weight * r;
        green += weight * g;
        blue += weight * b;
        rough += weight * pixels[at + ROUGHNESS];
        seen += weight;
      }
      if (squares - (FORGIVEN * (red * red + green * green + blue * blue)) / seen >= limit) return;
    }

    // A difference in light is partly forgiven, since it is corrected when the patch is copied.
    const shift = (red * red + green * green + blue * blue) / (total * total);
    const share = allowedShare(shift, MOST_SHIFT, rough / total);
    const misfit =
      squares / total -
      FORGIVEN * shift * share * (2 - share) +
      ROUGHNESS_WEIGHT * (rough / total - this.summary[1]) ** 2;
    if (misfit * penalty >= costs[index]) return;
    costs[index] = misfit * penalty;
    sources[index] = source;
    shifts[3 * index] = (share * red) / total;
    shifts[3 * index + 1] = (share * green) / total;
    shifts[3 * index + 2] = (share * blue) / total;
  }

  private isSource(source: number): boolean {
    const { isSource } = this.patches;
    return source >= 0 && source < isSource.length && isSource[source] === 1;
  }

  private anySource(): number {
    const { sourceRuns } = this.patches;
    const run = 2 * Math.floor((this.random() * sourceRuns.length) / 2);
    return sourceRuns[run] + Math.floor(this.random() * sourceRuns[run + 1]);
  }

  /** Seeded, so that the same input gives the same output. */
  private random(): number {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) | 0;
    return (this.seed >>> 8) / 2 ** 24;
  }
}
