import type { Path, Scalar } from "deckle";
import { same } from "./data.js";

export const segmentsOf = (path: Path): readonly string[] =>
  typeof path === "string" ? path.split("/").filter(Boolean) : path;

export const formatPath = (path: Path) => `/${segmentsOf(path).join("/")}`;

/** Such as `train` or `en/train`. A table at the root has none. */
export const tableName = (path: Path) => segmentsOf(path).join("/");

export const samePath = (a: Path, b: Path) => same(segmentsOf(a), segmentsOf(b));

/** Whether a path is `outer`, or lies under it. */
export function isWithin(path: Path, outer: Path): boolean {
  const segments = segmentsOf(path);
  return segmentsOf(outer).every((segment, position) => segment === segments[position]);
}

const KEYWORDS = /^(and|or|not|in|is|true|false|none|null|nan|inf)$/i;

/** A column or label as a filter names it. */
export const quoteName = (name: string) =>
  /^[A-Za-z_]\w*$/.test(name) && !KEYWORDS.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;

/** A value as Python, and so a filter, spells it. */
export function filterLiteral(value: Scalar): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  return value === null ? "None" : `${value}`;
}
