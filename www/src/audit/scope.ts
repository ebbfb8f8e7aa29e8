/** What an audit looks at. */
import type { Column, DeckleFile, Path } from "deckle";
import { isFloat } from "../text/dtypes.js";
import { isWithin, samePath, segmentsOf } from "../text/names.js";

export const parentOf = (path: Path) => segmentsOf(path).slice(0, -1);

/** Whether a table is a split, lies within one, or shares a group with one. */
export const isBesideSplits = ({ tables, splits }: DeckleFile, path: Path) =>
  tables.some((table) => samePath(table.path, path)) &&
  splits.some((split) => isWithin(path, split) || isWithin(split, parentOf(path)));

const LABEL_WORD = "(labels?|targets?|class(es)?|y)";
const IS_WORD = new RegExp(`^${LABEL_WORD}$`, "i");
const ENDS_WITH_WORD = new RegExp(`[^a-z]${LABEL_WORD}$|.(label|target|class)$`, "i");

/** The column that is most likely the label, with the reason. */
export function likelyLabel(columns: readonly Column[]) {
  // Coordinates are no labels.
  const isPlace = ({ name, dtype }: Column) =>
    /y$/i.test(name) &&
    isFloat(dtype) &&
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
