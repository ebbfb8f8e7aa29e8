import type { DeckleFile, Path, Table } from "deckle";
import { formatPath } from "../text/names";

const LEVEL = /(?<=level_|partition_)\d+/;

/** The levels of the hierarchy that a table belongs to, finest first; none for other layouts. */
export function levelsOf(file: DeckleFile, table: Table): Path[] {
  if (table.layout !== "superpoint") return [];
  const family = (path: Path) => formatPath(path).replace(LEVEL, "");
  const depth = (path: Path) => Number(LEVEL.exec(formatPath(path)));
  return file.tables
    .filter(({ layout, path }) => layout === "superpoint" && family(path) === family(table.path))
    .map(({ path }) => path)
    .sort((a, b) => depth(a) - depth(b));
}
