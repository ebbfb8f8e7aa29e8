/** Where a row's nodes are drawn: at their `pos`, or else where their edges pull them. */
import type { CallOptions, Column, Table } from "deckle";
import { formatCount, plural } from "../../text/format";
import { readNumbers } from "../elements";
import type { Point } from "../plot/range";
import { type Graph, readGraph } from "./graph";
import { MOST_SPRUNG, springPlaces } from "./springs";
import { isPositions } from "./tints";

export interface Placed {
  graph: Graph;
  places: Point[];
  /** The column that gave the places. Those that springs gave have no axes. */
  positions?: string;
  caption: string;
  notes: string[];
}

export interface Placing {
  column: Column;
  /** The row's number in the file. */
  number: number;
  usesPositions: boolean;
}

async function readPositions(one: Table, { name }: Column, call: CallOptions) {
  const numbers = await readNumbers(one, name, [{}, { stop: 2 }], call);
  if (!numbers.every(Number.isFinite)) return undefined;
  return Array.from(
    { length: numbers.length / 2 },
    (_, node): Point => [numbers[2 * node] as number, numbers[2 * node + 1] as number],
  );
}

/** The graph with a place for each node, or else why it is not drawn. */
export async function readPlaced(
  one: Table,
  { column, number, usesPositions }: Placing,
  call: CallOptions,
): Promise<Placed | string> {
  const graph = await readGraph(one, column, call);
  if (typeof graph === "string") return graph;
  const { count, edges, strays, nodeColumns } = graph;
  const caption = `Row ${number}: ${plural(count, "node")} and ${plural(edges.length + strays, "edge")}`;
  const notes = strays ? [`Not drawn: ${plural(strays, "edge")} to nodes that the row lacks.`] : [];

  const positions = usesPositions ? nodeColumns.find(isPositions) : undefined;
  const places = positions && (await readPositions(one, positions, call));
  if (positions && places) {
    if (positions.items?.shape[1] === 3) notes.push("Seen along z.");
    return { graph, places, positions: positions.name, caption, notes };
  }
  if (count > MOST_SPRUNG) {
    return `This graph has ${plural(count, "node")}, which is too many to place by their edges. The most is ${formatCount(MOST_SPRUNG)}.`;
  }
  if (positions) notes.push("Some positions are missing or infinite.");
  notes.push("The nodes are placed by their edges.");
  return { graph, places: await springPlaces(graph, call.signal), caption, notes };
}
