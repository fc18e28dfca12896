/** Each node has this many neighbours. Arc `d` of a node is answered by arc `d ^ 1` of the node that it leads to. */
export const ARCS = 8;

export interface CutGraph {
  /** For each arc, the node that it leads to, or -1. */
  neighbours: Int32Array;
  /** For each arc, the cost of parting its two nodes. */
  links: Float32Array;
  /** For each node, how much cheaper it is inside than outside. */
  pulls: Float32Array;
}

const [FREE, SOURCE, SINK] = [0, 1, 2];
const [ROOT, ORPHAN] = [ARCS, ARCS + 1];

/**
 * The cheapest split into inside (1) and outside (0), by Boykov and Kolmogorov's maximum flow: a tree grows from each
 * side, flow is pushed wherever they meet, and nodes that this cuts off look for a new parent.
 */
export function minCut({ neighbours, links, pulls }: CutGraph): Uint8Array {
  const count = pulls.length;
  const [room, excess] = [links.slice(), pulls.slice()];
  const tree = new Uint8Array(count);
  /** The arc to the node's parent. */
  const parent = new Uint8Array(count).fill(ROOT);
  /** How far the root was, and in which round that was last known. */
  const [depth, known] = [new Int32Array(count), new Int32Array(count)];
  const [queue, queued] = [new Int32Array(count + 1), new Uint8Array(count)];
  const orphans: number[] = [];
  let [head, tail, round] = [0, 0, 0];

  const back = (arc: number): number => neighbours[arc] * ARCS + ((arc % ARCS) ^ 1);
  /** Of the two ways between a node and its parent, the one that flow takes. */
  const carrier = (side: number, toParent: number): number => (side === SOURCE ? back(toParent) : toParent);

  function activate(node: number): void {
    if (queued[node]) return;
    queued[node] = 1;
    queue[tail] = node;
    tail = tail === count ? 0 : tail + 1;
  }

  function abandon(node: number): void {
    parent[node] = ORPHAN;
    orphans.push(node);
  }

  /** Returns an arc from the source's tree to the sink's, or -1. */
  function grow(node: number): number {
    const side = tree[node];
    for (let arc = node * ARCS, end = arc + ARCS; arc < end; arc++) {
      const other = neighbours[arc];
      if (other < 0 || tree[other] === side) continue;
      const way = side === SOURCE ? arc : back(arc);
      if (room[way] <= 0) continue;
      if (tree[other] !== FREE) return way;
      tree[other] = side;
      parent[other] = (arc % ARCS) ^ 1;
      depth[other] = depth[node] + 1;
      known[other] = known[node];
      activate(other);
    }
    return -1;
  }

  function narrowest(node: number, flow: number): number {
    const side = tree[node];
    while (parent[node] !== ROOT) {
      const arc = node * ARCS + parent[node];
      flow = Math.min(flow, room[carrier(side, arc)]);
      node = neighbours[arc];
    }
    return Math.min(flow, Math.abs(excess[node]));
  }

  function push(node: number, flow: number): void {
    const side = tree[node];
    while (parent[node] !== ROOT) {
      const arc = node * ARCS + parent[node];
      const way = carrier(side, arc);
      room[way] -= flow;
      room[back(way)] += flow;
      if (room[way] <= 0) abandon(node);
      node = neighbours[arc];
    }
    excess[node] -= side === SOURCE ? flow : -flow;
    if (excess[node] === 0) abandon(node);
  }

  /** The node's depth, or -1 if it hangs from an orphan. */
  function rootDistance(start: number): number {
    let [node, steps] = [start, 0];
    for (; known[node] !== round && parent[node] < ROOT; steps++) node = neighbours[node * ARCS + parent[node]];
    if (parent[node] === ORPHAN) return -1;
    const distance = steps + (parent[node] === ROOT ? 0 : depth[node]);
    node = start;
    for (let step = 0; step < steps; step++, node = neighbours[node * ARCS + parent[node]]) {
      known[node] = round;
      depth[node] = distance - step;
    }
    return distance;
  }

  function adopt(node: number): void {
    const side = tree[node];
    let nearest = Infinity;
    let chosen = ORPHAN;
    for (let arc = node * ARCS, end = arc + ARCS; arc < end; arc++) {
      const other = neighbours[arc];
      if (other < 0 || tree[other] !== side || room[carrier(side, arc)] <= 0) continue;
      const distance = rootDistance(other);
      if (distance < 0 || distance >= nearest) continue;
      nearest = distance;
      chosen = arc % ARCS;
    }
    parent[node] = chosen;
    if (chosen !== ORPHAN) {
      known[node] = round;
      depth[node] = nearest + 1;
      return;
    }
    tree[node] = FREE;
    for (let arc = node * ARCS, end = arc + ARCS; arc < end; arc++) {
      const other = neighbours[arc];
      if (other < 0 || tree[other] !== side) continue;
      if (room[carrier(side, arc)] > 0) activate(other);
      if (parent[other] === ((arc % ARCS) ^ 1)) abandon(other);
    }
  }

  for (let node = 0; node < count; node++) {
    if (excess[node] === 0) continue;
    tree[node] = excess[node] > 0 ? SOURCE : SINK;
    activate(node);
  }
  while (head !== tail) {
    const node = queue[head];
    const bridge = tree[node] === FREE ? -1 : grow(node);
    if (bridge < 0) {
      queued[node] = 0;
      head = head === count ? 0 : head + 1;
      continue;
    }
    round++;
    const from = Math.floor(bridge / ARCS);
    const flow = narrowest(neighbours[bridge], narrowest(from, room[bridge]));
    room[bridge] -= flow;
    room[back(bridge)] += flow;
    push(from, flow);
    push(neighbours[bridge], flow);
    for (let i = 0; i < orphans.length; i++) adopt(orphans[i]);
    orphans.length = 0;
  }
  return tree.map((side) => Number(side === SOURCE));
}
