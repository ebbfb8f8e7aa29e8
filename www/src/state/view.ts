/** What the page shows, as plain data. The schemas vet a view that arrives in a link. */
import type { DType, Step } from "deckle";
import * as v from "valibot";

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const path = v.union([v.string(), v.pipe(v.array(v.string()), v.readonly())]);
const labels = v.union([
  v.string(),
  v.pipe(v.array(v.union([v.string(), v.number()])), v.readonly()),
]);

/** `table.apply` checks the rest, and says what is wrong with it. */
const step = v.custom<Step>((input) => v.is(v.object({ op: v.string() }), input));

/** Not `v.record`, which would leave out a column that is called `prototype` or `constructor`. */
const dtypes = v.custom<Readonly<Record<string, DType>>>(
  (input) =>
    typeof input === "object" && input !== null && v.is(v.array(v.string()), Object.values(input)),
);

const text = v.object({
  separator: v.optional(v.string()),
  header: v.optional(v.union([v.boolean(), count])),
  decimal: v.optional(v.picklist([".", ","])),
  encoding: v.optional(v.string()),
  quote: v.optional(v.union([v.string(), v.literal(false)])),
  escape: v.optional(v.string()),
  thousands: v.optional(v.string()),
  dtypes: v.optional(dtypes),
  dates: v.optional(v.union([v.boolean(), v.picklist(["dmy", "mdy"])])),
  missing: v.optional(v.pipe(v.array(v.string()), v.readonly())),
  blankRows: v.optional(v.picklist(["skip", "keep"])),
  orient: v.optional(v.picklist(["records", "values", "columns", "index", "split", "table"])),
  rowsKey: v.optional(v.string()),
  shards: v.optional(v.boolean()),
  subset: v.optional(v.string()),
});

const view = v.object({
  path,
  declaration: v.optional(
    v.object({
      pointers: v.optional(path),
      ranges: v.optional(path),
      sizes: v.optional(path),
      starts: v.optional(path),
      ends: v.optional(path),
      base: v.optional(v.picklist([0, 1])),
      columns: v.optional(v.pipe(v.array(path), v.readonly())),
      perGroup: v.optional(v.pipe(v.array(path), v.readonly())),
      labels: v.optional(v.union([labels, v.record(v.string(), labels)])),
    }),
  ),
  /** Set for the table of the arrays below the path, in place of the table at it. */
  inventory: v.optional(v.literal(true)),
  steps: v.array(step),
  /** How the other files that its steps name were read. */
  others: v.optional(v.array(v.object({ file: v.string(), text }))),
});

/** Which axis of a column runs across the grid, and the position on each other one. */
const plane = v.object({
  column: v.string(),
  across: count,
  at: v.array(count),
  /** Links from before thumbnails lack this, and so show a picture's numbers alone, as they did. */
  allowsMedia: v.optional(v.boolean()),
});

const display = v.object({
  hidden: v.array(v.string()),
  planes: v.array(plane),
  /** Set while an audit or a comparison stands in for the rows. */
  tab: v.optional(v.picklist(["audit", "compare"])),
  /** The label that was chosen for an audit. An empty one is none. */
  label: v.optional(v.string()),
  panel: v.optional(v.picklist(["picture", "column", "cell"])),
  picture: v.optional(v.string()),
  /** Set while a gallery stands in for the grid. An empty caption is none. */
  gallery: v.optional(
    v.object({ column: v.optional(v.string()), caption: v.optional(v.string()) }),
  ),
  /** Each picture's settings, which the picture itself vets. */
  pictures: v.optional(v.record(v.string(), v.unknown())),
});

export const savedState = v.object({ view: v.optional(view), display, text });

export type { Step };
/** A table and the steps applied to it. Undo goes back one view. */
export type View = v.InferOutput<typeof view>;
export type Plane = v.InferOutput<typeof plane>;
/** How a view is laid out, which changes no row. */
export type Display = v.InferOutput<typeof display>;
export type SavedState = v.InferOutput<typeof savedState>;
