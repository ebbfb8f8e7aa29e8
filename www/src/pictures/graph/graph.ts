/** One row's graph: its nodes, its edges, and the columns that have a value for each node. */
import type { CallOptions, Column, Table } from "deckle";
import { columnOf } from "../../state/tables";
import { formatCount, plural } from "../../text/format";
import { isNumeric } from "../choices";
import { readNumbers } from "../elements";
import { extent } from "../plot/range";

const MOST_NODES = 50_000;
const MOST_EDGES = 200_000;

export type Edge = readonly [from: number, to: number];

/** The nodes of one type. A homogeneous graph has one, without a name. */
interface NodeType {
  name: string;
  /** Where its nodes start among the graph's. */
  first: number;
  count: number;
}

export interface Graph {
  count: number;
  types: NodeType[];
  edges: Edge[];
  /** How many stored edges name a node that the graph lacks. */
  strays: number;
  /** None if the edges join two types. */
  nodeColumns: Column[];
}

/** The types that a column such as `(author, writes, paper)/edge_index` joins. */
function typesJoined({ name }: Column): string[] {
  const [, from = "", to = ""] = /^\((.*?), .*, (.*)\)\/edge_index$/.exec(name) ?? [];
  return [...new Set([from, to])];
}

const prefixOf = (type: string) => type && `${type}/`;

const sizeOf = async (one: Table, name: string, call: CallOptions) =>
  (await one.sizes(name, call))[0] ?? 0;

/** How many nodes of a type the row says that it has, if it does. */
async function readCount(one: Table, type: string, call: CallOptions) {
  for (const key of ["num_nodes", "x", "pos", "size"]) {
    const column = columnOf(one, prefixOf(type) + key);
    if (!column) continue;
    if (key === "x" || key === "pos") return sizeOf(one, column.name, call);
    const [count] = await readNumbers(one, column.name, [], call);
    if (Number.isInteger(count)) return count;
  }
  return undefined;
}

async function readNodeColumns(one: Table, { name: type, count }: NodeType, call: CallOptions) {
  const found: Column[] = [];
  for (const column of one.columns) {
    const { name, items } = column;
    const isOwn = name.startsWith(prefixOf(type)) && !/(^|\/)(edge|face)|index$/.test(name);
    const isFlat = items?.kind === "dense" && isNumeric(items) && items.shape.length <= 2;
    if (isOwn && isFlat && (await sizeOf(one, name, call)) === count) found.push(column);
  }
  return found;
}

const tooLarge = (count: number, noun: string, most: number) =>
  `This graph has ${plural(count, noun)}, which is too many to draw. The most is ${formatCount(most)}.`;

/** The graph of a column of edges, or else why it is not drawn. */
export async function readGraph(
  one: Table,
  column: Column,
  call: CallOptions,
): Promise<Graph | string> {
  const stored = await sizeOf(one, column.name, call);
  if (stored > MOST_EDGES) return tooLarge(stored, "edge", MOST_EDGES);
  const ends = await readNumbers(one, column.name, [], call);

  const names = typesJoined(column);
  const types: NodeType[] = [];
  let count = 0;
  for (const [side, name] of names.entries()) {
    const [, last = -1] = extent(ends.filter((_, k) => k % names.length === side)) ?? [];
    const own = (await readCount(one, name, call)) ?? last + 1;
    types.push({ name, first: count, count: Math.max(0, own) });
    count += Math.max(0, own);
  }
  if (count > MOST_NODES) return tooLarge(count, "node", MOST_NODES);

  const [source, target = source] = types as [NodeType, NodeType?];
  const has = (type: NodeType, node: number) =>
    Number.isInteger(node) && node >= 0 && node < type.count;
  const edges: Edge[] = [];
  for (let k = 0; k < ends.length; k += 2) {
    const [from, to] = [ends[k] as number, ends[k + 1] as number];
    if (has(source, from) && has(target, to)) edges.push([from, target.first + to]);
  }
  const nodeColumns = source === target ? await readNodeColumns(one, source, call) : [];
  return { count, types, edges, strays: stored - edges.length, nodeColumns };
}

export const nodeTypeOf = ({ types }: Graph, node: number) =>
  types.findLast(({ first }) => first <= node) as NodeType;
