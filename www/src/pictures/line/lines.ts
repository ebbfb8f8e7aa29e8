/** The lines of a lane: one down the rows, or some along one row. */
import { range } from "d3-array";
import type { CallOptions, Column, Slice, Table } from "deckle";
import { type Lane, planeAxes } from "../../state/lanes";
import { borrow } from "../../state/tables";
import { formatCount, plural } from "../../text/format";
import { readElements } from "../elements";
import type { Axis } from "../plot/axis";
import type { Reading } from "../plot/Readout";
import { numbersAt } from "../rows";
import { bucketSize, type Line, readLine } from "./samples";

const MOST_LINES = 8;

export interface Lines {
  title: string;
  /** What a position along the lines is called, and how many there are. */
  along: string;
  length: number;
  /** Set where the positions are the values of a key, and no value was thinned out. */
  axis?: Axis;
  lines: Line[];
  /** What the readout calls a position. */
  place(position: number): Reading[number];
  notes: string[];
}

export async function readDown(table: Table, lane: Lane, call: CallOptions): Promise<Lines> {
  const { length } = table;
  const line = await readLine(lane.title, length, (block) =>
    borrow(table.select(block, call), (rows) => readElements(rows, lane.name, [], call)),
  );
  const positions = line.samples.map(({ position }) => position);
  const numbers = await numbersAt(table, positions, call);
  const numberAt = new Map(positions.map((position, k) => [position, numbers[k]]));
  const isInOrder = positions.every((position, k) => position === numbers[k]);
  return {
    title: lane.title,
    along: isInOrder ? "row" : "position among the rows shown",
    length,
    lines: [line],
    place: (position) => ["row", `${numberAt.get(position)}`],
    notes: [],
  };
}

/** A line for each of these components of a row's items. Items that are one number have only 0. */
async function readComponents(
  one: Table,
  { name, items }: Column,
  components: readonly number[],
  call: CallOptions,
) {
  const length = (await one.sizes(name, call))[0] ?? 0;
  const isVector = items?.shape[1] !== undefined;
  const lines = [];
  for (const k of components) {
    const title = isVector ? `${name}[${items?.axes?.[1]?.labels?.[k] ?? k}]` : name;
    const read = (block: Slice) => readElements(one, name, isVector ? [block, k] : [block], call);
    lines.push(await readLine(title, length, read));
  }
  return { title: name, length, lines };
}

/** One row's vector, or each component of its items. */
export async function readAcross(
  one: Table,
  number: number,
  { band }: Lane,
  call: CallOptions,
): Promise<Lines> {
  const { plane, column, count: length } = band;
  const { name, items } = column;
  const notes = [`Row ${number}.`];
  if (!plane) {
    const width = items?.shape[1] ?? 1;
    if (width > MOST_LINES)
      notes.push(`The first ${MOST_LINES} of ${formatCount(width)} components are drawn.`);
    const drawn = await readComponents(one, column, range(Math.min(width, MOST_LINES)), call);
    return { ...drawn, along: "item", place: (position) => ["item", `${position}`], notes };
  }
  const read = (block: Slice) => readElements(one, name, planeAxes(plane, block), call);
  const lines = [await readLine(name, length, read)];
  const axis = column.axes?.[plane.across];
  const along = axis?.name ?? "component";
  const place = (position: number) => [along, `${axis?.labels?.[position] ?? position}`] as const;
  return { title: name, along, length, lines, place, notes };
}

/** Some channels of an episode, over its steps. */
export async function readChannels(
  one: Table,
  number: number,
  column: Column,
  channels: readonly number[],
  call: CallOptions,
): Promise<Lines> {
  const drawn = await readComponents(one, column, channels, call);
  const notes = [`Row ${number}: ${plural(drawn.length, "step")}.`];
  return { ...drawn, along: "step", place: (position) => ["step", `${position}`], notes };
}

export function notesOn({ lines, length, axis, notes }: Lines): string {
  const missing = lines.reduce((sum, line) => sum + line.missing, 0);
  const size = axis ? 1 : bucketSize(length);
  return [
    ...notes,
    missing > 0 &&
      `${formatCount(missing)} of ${formatCount(length * lines.length)} values are missing or infinite; a dashed line crosses the gaps.`,
    size > 1 && `The least and greatest of every ${formatCount(size)} values are drawn.`,
  ]
    .filter(Boolean)
    .join(" ");
}
