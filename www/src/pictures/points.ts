/** The points that rows stand for: the rows themselves, their items, or a scene's finest level. */
import type { CallOptions, DeckleFile, Path, Table } from "deckle";
import { levelsOf } from "../state/levels";
import { borrow, countItems, readRowNumbers } from "../state/tables";
import { samePath } from "../text/names";
import type { PictureProps } from "./choices";
import { readNumbers, strideFor } from "./numbers";

const MOST_POINTS = 400_000;

export interface Points {
  /** A row for each point. Whoever asked for it closes it. */
  table: Table;
  /** The source row that a click on each point picks. */
  owners: Float64Array;
  /** Whether some points were left out. */
  isSample: boolean;
}

async function thin(table: Table, call: CallOptions) {
  const step = strideFor(table.length, MOST_POINTS);
  return { table: await table.select({ step }, call), isSample: step > 1 };
}

async function rowPoints(rows: Table, call: CallOptions): Promise<Points> {
  const sample = await thin(rows, call);
  return { ...sample, owners: await readRowNumbers(sample.table, 0, call) };
}

/** A sample keeps whole groups, so that their shapes survive. */
async function itemPoints(rows: Table, column: string, call: CallOptions): Promise<Points> {
  const total = rows.mainColumn === null ? 0 : (await countItems(rows, call)).items;
  const step = strideFor(Math.max(total, rows.length), MOST_POINTS * 0.9);
  const { table, isSample } = await borrow(rows.select({ step }, call), (groups) =>
    borrow(groups.items(column, call), (items) => thin(items, call)),
  );
  const owners = await readNumbers(table, table.columns[0]?.name ?? "group", [], call);
  return { table, owners, isSample: isSample || step > 1 };
}

/** The level whose nodes colour a scene and are picked in it: the finest has no groups. */
export function groupLevel(file: DeckleFile, table: Table): Path {
  const [finest = table.path, next = table.path] = levelsOf(file, table);
  return samePath(table.path, finest) ? next : table.path;
}

async function scenePoints(file: DeckleFile, rows: Table, call: CallOptions): Promise<Points> {
  const levels = levelsOf(file, rows);
  const depthOf = (path: Path) => levels.findIndex((level) => samePath(level, path));
  const descend = (nodes: Table): ReturnType<typeof thin> =>
    depthOf(nodes.path) > 0 ? borrow(nodes.children(call), descend) : thin(nodes, call);

  const sample = await descend(rows);
  let owners = await readNumbers(sample.table, "super_index", [], call);
  for (const path of levels.slice(1, depthOf(groupLevel(file, rows)))) {
    const parents = await borrow(file.table(path, call), (level) =>
      readNumbers(level, "super_index", [], call),
    );
    owners = owners.map((node) => parents[node] ?? -1);
  }
  return { ...sample, owners };
}

export function pointsOf({ file, kind, column }: PictureProps, rows: Table, call: CallOptions) {
  if (kind === "scene") return scenePoints(file, rows, call);
  return column.items ? itemPoints(rows, column.name, call) : rowPoints(rows, call);
}
