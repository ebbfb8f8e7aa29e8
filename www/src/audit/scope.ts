/** What an audit looks at. */
import type { Column, DeckleFile, Path, TableEntry } from "deckle";
import { samePath, segmentsOf } from "../text/names";

const SPLITS = ["train", "validation", "test"];

const isSplit = ({ path }: TableEntry) => SPLITS.includes(segmentsOf(path).at(-1) ?? "");

/** Every split, if the table on show is one, or else that table alone, with its `path` to ask for it. */
export function scopeOf({ tables }: DeckleFile, shown: Path): { paths: Path[]; path?: Path } {
  const splits = tables.filter(isSplit).map(({ path }) => path);
  return splits.some((path) => samePath(path, shown))
    ? { paths: splits }
    : { paths: [shown], path: shown };
}

const LABEL_WORD = "(labels?|targets?|class(es)?|y)";
const IS_WORD = new RegExp(`^${LABEL_WORD}$`, "i");
const ENDS_WITH_WORD = new RegExp(`[^a-z]${LABEL_WORD}$|.(label|target|class)$`, "i");

/** The column that is most likely the label, with the reason. */
export function likelyLabel(columns: readonly Column[]) {
  // Coordinates are no labels.
  const isPlace = ({ name, dtype }: Column) =>
    /y$/i.test(name) &&
    dtype.includes("float") &&
    columns.some(
      (other) =>
        other.shape.length === 1 &&
        !other.items &&
        other.name.toLowerCase() === `${name.slice(0, -1).toLowerCase()}x`,
    );
  const named = (pattern: RegExp) => (column: Column) =>
    pattern.test(column.name) && !isPlace(column);
  const classes = columns.filter(({ meaning }) => meaning?.kind === "class");
  const ofClasses = classes.find(named(IS_WORD)) ?? classes[0];
  if (ofClasses) return { name: ofClasses.name, reason: "Suggested because it holds classes." };
  const byName = columns.find(named(IS_WORD)) ?? columns.find(named(ENDS_WITH_WORD));
  return byName && { name: byName.name, reason: "Suggested by its name." };
}
