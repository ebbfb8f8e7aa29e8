/** Tells from their names whether some files are plainly the shards of one dataset. */
import type { Origin } from "./sources";

/** What differs between shards: their numbers, hashes and splits. */
const VARYING = /(?<![a-z])([\da-f]{8,}|train|validation|valid|val|dev|test)(?![a-z])|\d+/gi;

const naturally = new Intl.Collator("en", { numeric: true }).compare;

function patternOf({ name }: File): string {
  const [suffix = ""] = /\.[a-z]\w*(\.gz|\.zst)?$/i.exec(name) ?? [];
  return name.slice(0, name.length - suffix.length).replace(VARYING, "*") + suffix;
}

/** The files as one input, under a name such as `part-*.csv`. */
export function asShards(files: readonly File[]): Origin | undefined {
  const [name, ...others] = new Set(files.map(patternOf));
  const areDistinct = new Set(files.map((file) => file.name)).size === files.length;
  if (name === undefined || others.length || files.length < 2 || !areDistinct) return undefined;
  return { name, input: files.toSorted((one, other) => naturally(one.name, other.name)) };
}
