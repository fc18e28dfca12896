/** The log of how likely the colour of a pixel is. */
export type ColourModel = (pixel: number) => number;

const CLUSTERS = 8;
const MOST_SAMPLES = 2500;
/** Added to each variance, so that a flat colour still matches its slightly different neighbours. */
const NOISE = 6;

interface Cluster {
  members: number[];
  mean: number[];
  /** rr, gg, bb, rg, rb, gb */
  covariance: number[];
}

/** A mixture of Gaussians over the colours of `pixels`. The widest cluster is split until there are enough. */
export function fitColours(data: Uint8Array, pixels: number[]): ColourModel {
  const stride = Math.max(1, pixels.length / MOST_SAMPLES);
  const samples = Array.from({ length: Math.floor(pixels.length / stride) }, (_, i) => pixels[Math.floor(i * stride)]);
  if (samples.length === 0) return () => -3 * Math.log(100);
  const clusters = [clusterOf(data, samples)];
  const scatter = ({ members, covariance: [rr, gg, bb] }: Cluster): number =>
    members.length * (rr + gg + bb - 3 * NOISE);
  while (clusters.length < CLUSTERS) {
    const halves = split(data, clusters.sort((a, b) => scatter(b) - scatter(a))[0]);
    if (halves.some((half) => half.length === 0)) break;
    clusters.splice(0, 1, ...halves.map((half) => clusterOf(data, half)));
  }
  const terms = Float64Array.from(clusters.flatMap((cluster) => termsOf(cluster, samples.length)));
  return (pixel) => {
    let best = -Infinity;
    for (let at = 0; at < terms.length; at += 10) {
      const r = data[pixel * 4] - terms[at];
      const g = data[pixel * 4 + 1] - terms[at + 1];
      const b = data[pixel * 4 + 2] - terms[at + 2];
      const squares = r * r * terms[at + 3] + g * g * terms[at + 4] + b * b * terms[at + 5];
      const products = r * g * terms[at + 6] + r * b * terms[at + 7] + g * b * terms[at + 8];
      best = Math.max(best, terms[at + 9] - squares / 2 - products);
    }
    return best;
  };
}

function clusterOf(data: Uint8Array, members: number[]): Cluster {
  let [r, g, b, rr, gg, bb, rg, rb, gb] = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  for (const pixel of members) {
    const [red, green, blue] = [data[pixel * 4], data[pixel * 4 + 1], data[pixel * 4 + 2]];
    r += red;
    g += green;
    b += blue;
    rr += red * red;
    gg += green * green;
    bb += blue * blue;
    rg += red * green;
    rb += red * blue;
    gb += green * blue;
  }
  const n = members.length;
  const spread = (product: number, one: number, other: number): number => (product - (one * other) / n) / n;
  const variances = [spread(rr, r, r), spread(gg, g, g), spread(bb, b, b)].map((variance) => variance + NOISE);
  return {
    members,
    mean: [r / n, g / n, b / n],
    covariance: [...variances, spread(rg, r, g), spread(rb, r, b), spread(gb, g, b)],
  };
}

/** Halves a cluster across its longest axis. */
function split(data: Uint8Array, { members, mean, covariance: [rr, gg, bb, rg, rb, gb] }: Cluster): number[][] {
  let [r, g, b] = [1, 0.7, 0.4];
  for (let step = 0; step < 12; step++)
    [r, g, b] = [rr * r + rg * g + rb * b, rg * r + gg * g + gb * b, rb * r + gb * g + bb * b];
  const halves: number[][] = [[], []];
  for (const pixel of members) {
    const along =
      (data[pixel * 4] - mean[0]) * r + (data[pixel * 4 + 1] - mean[1]) * g + (data[pixel * 4 + 2] - mean[2]) * b;
    halves[Number(along > 0)].push(pixel);
  }
  return halves;
}

/** The mean, the inverse of the covariance, and the log of the peak's height. */
function termsOf({ members, mean, covariance: [rr, gg, bb, rg, rb, gb] }: Cluster, total: number): number[] {
  const adjugate = [
    gg * bb - gb * gb,
    rr * bb - rb * rb,
    rr * gg - rg * rg,
    rb * gb - rg * bb,
    rg * gb - rb * gg,
    rg * rb - rr * gb,
  ];
  const determinant = rr * adjugate[0] + rg * adjugate[3] + rb * adjugate[4];
  return [
    ...mean,
    ...adjugate.map((term) => term / determinant),
    Math.log(members.length / total) - Math.log(determinant) / 2,
  ];
}

/** How much a pixel's colour speaks for the inside, as `labels` has it now. */
export function colourEvidence(data: Uint8Array, labels: Uint8Array, limit: number): (pixel: number) => number {
  const sides: number[][] = [[], []];
  // An odd step does not fall in with the rows.
  const step = Math.floor(labels.length / 60_000) | 1;
  for (let pixel = 0; pixel < labels.length; pixel += step) sides[labels[pixel]].push(pixel);
  const [outside, inside] = sides.map((pixels) => fitColours(data, pixels));
  return (pixel) => Math.max(-limit, Math.min(limit, inside(pixel) - outside(pixel)));
}
