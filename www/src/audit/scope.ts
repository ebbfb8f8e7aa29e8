/** What an audit looks at. */
import type { Column, DeckleFile, Path } from "deckle";
import { formatPath, segmentsOf } from "../text/names.js";

const SPLIT_WORDS = [
  ["train", "training"],
  ["validation", "valid", "val", "dev"],
  ["test", "testing", "eval", "evaluation"],
];

function namesSplit(name: string): boolean {
  const words = name.includes("=") ? [] : name.toLowerCase().split(/\P{L}+/u);
  return SPLIT_WORDS.filter((own) => own.some((word) => words.includes(word))).length === 1;
}

/** What stands before a split's name in a path, and tells one subset from another. */
export function subsetOf(path: Path): string {
  const segments = segmentsOf(path);
  return formatPath(segments.slice(0, segments.findLastIndex(namesSplit)));
}

/**
 * The main table of each split that has a usual name. The package audits these, and also those
 * that only a dataset's card calls splits, which the page hears of through their findings.
 */
export function splitsOf({ tables }: DeckleFile): Path[] {
  const splits = new Map<string, Path>();
  for (const { path } of tables) {
    const segments = segmentsOf(path);
    const split = formatPath(segments.slice(0, segments.findLastIndex(namesSplit) + 1));
    if (split !== "/" && !splits.has(split)) splits.set(split, path);
  }
  return [...splits.values()];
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
