/**
 * Places for nodes that have none. A spring joins every two nodes, as long as the shortest path
 * between them, and the springs are relaxed one at a time, ever more gently (Zheng, Pawar and
 * Goodman, "Graph drawing by stochastic gradient descent"). One graph always gets the same places.
 */
import { shuffler } from "d3-array";
import type { Point } from "../plot/range";
import type { Graph } from "./graph";

/** Time and memory grow with the square of the nodes. */
export const MOST_SPRUNG = 4000;
const ROUNDS = { small: 60, large: 15 };
/** The share of its error that the shortest spring still corrects in the last round. */
const LAST_RATE = 0.1;
/** A graph is large from this many nodes on. The page then gets a turn after each round. */
const LARGE = 300;

function seededRandom(): () => number {
  let state = 1;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

/** The number of edges between every two nodes, row by row. It is 0 where no path leads. */
function countHops({ count, edges }: Graph): Uint16Array {
  const sets = Array.from({ length: count }, () => new Set<number>());
  for (const [from, to] of edges) {
    sets[from]?.add(to);
    sets[to]?.add(from);
  }
  const neighbours = sets.map((set) => [...set]);
  const hops = new Uint16Array(count * count);
  for (let start = 0; start < count; start++) {
    const row = hops.subarray(start * count, (start + 1) * count);
    const queue = [start];
    for (const node of queue) {
      if (queue.length === count) break;
      for (const next of neighbours[node] ?? []) {
        if (row[next] || next === start) continue;
        row[next] = (row[node] as number) + 1;
        queue.push(next);
      }
    }
  }
  return hops;
}

export async function springPlaces(graph: Graph, signal?: AbortSignal): Promise<Point[]> {
  const { count } = graph;
  const hops = countHops(graph);
  // Parts that no path joins keep a little further apart than any two nodes of one part.
  const apart = hops.reduce((most, own) => Math.max(most, own), 0) + 1;
  const random = seededRandom();
  const xs = Float64Array.from({ length: count }, random);
  const ys = Float64Array.from({ length: count }, random);
  const order = Array.from({ length: count }, (_, node) => node);

  function relax(a: number, b: number, rate: number): void {
    const length = hops[a * count + b] || apart;
    const dx = (xs[a] as number) - (xs[b] as number);
    const dy = (ys[a] as number) - (ys[b] as number);
    const now = Math.sqrt(dx * dx + dy * dy) || length;
    const pull = (Math.min(1, rate / (length * length)) * (now - length)) / (2 * now);
    xs[a] = (xs[a] as number) - pull * dx;
    ys[a] = (ys[a] as number) - pull * dy;
    xs[b] = (xs[b] as number) + pull * dx;
    ys[b] = (ys[b] as number) + pull * dy;
  }

  const rounds = count < LARGE ? ROUNDS.small : ROUNDS.large;
  for (let round = 0; round < rounds; round++) {
    const rate = apart ** 2 * (LAST_RATE / apart ** 2) ** (round / (rounds - 1));
    shuffler(random)(order);
    for (let i = 1; i < count; i++) {
      for (let j = 0; j < i; j++) relax(order[i] as number, order[j] as number, rate);
    }
    if (count >= LARGE) await new Promise((resume) => setTimeout(resume));
    signal?.throwIfAborted();
  }
  return Array.from(xs, (x, node) => [x, ys[node] as number]);
}
