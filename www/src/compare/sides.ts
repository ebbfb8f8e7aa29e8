/** What can be compared with what. */
import type { Column, DeckleFile, OtherTable, Step, Table } from "deckle";
import { inventoryOf } from "../state/inventory";
import { filesNamed } from "../state/step-files";
import type { View } from "../state/view";
import { plural } from "../text/format";
import { formatPath, tableName } from "../text/names";

/** One of the two tables, under a name that tells it from the other. */
export interface Side {
  name: string;
  table: Table;
}

export interface Offer {
  id: string;
  title: string;
  view: View;
}

const offerOf = (view: View, title: string): Offer => ({
  id: `${view.inventory ? "inventory" : "table"} ${formatPath(view.path)}`,
  title,
  view,
});

/** The tables of a file, and the view at which the user left it, if that is another one. */
export function offersOf({ checkpoints, tables }: DeckleFile, left?: View): Offer[] {
  const offers = [
    ...checkpoints.map((path) => offerOf(inventoryOf(path), `Inventory ${tableName(path)}`.trim())),
    ...tables.map(({ path }) => offerOf({ path, steps: [] }, tableName(path) || "All rows")),
  ];
  if (!left || filesNamed(left.steps).length) return offers;
  const isOffered =
    !left.steps.length && !left.declaration && offers.some(({ id }) => id === offerOf(left, "").id);
  const title = `As you left it, with ${plural(left.steps.length, "step")}`;
  return isOffered ? offers : [...offers, { id: "left", title, view: left }];
}

/** In another file, the table of the same name. In the same file, any other. */
export function likelyOffer(offers: readonly Offer[], here: View, isSameFile: boolean) {
  const { id } = offerOf(here, "");
  return offers.find((offer) => (offer.id === id) !== isSameFile) ?? offers[0];
}

export function sharedColumns(a: Table, b: Table): Column[] {
  const names = new Set(b.columns.map(({ name }) => name));
  return a.columns.filter(({ name }) => names.has(name));
}

const KEY = /^_*(u?u?id|guid|key|idx|index|index_level_0)_*$/i;
/** Later in a table, `user_id` is more likely another table's key than this one's. */
const LEADING_KEY = /([_ .-](id|key)|^name)$/i;

/** The column that is named like a key, if one is. */
export function likelyKey(columns: readonly Column[]): string[] {
  const scalars = columns.filter(({ shape, dtype }) => shape.length === 1 && dtype !== "object");
  const key =
    scalars.find(({ name }) => KEY.test(name)) ??
    scalars.find((column) => column === columns[0] && LEADING_KEY.test(column.name));
  return key ? [key.name] : [];
}

/** The step that keeps the rows that are, or are not, in a view of a file, or of their own file. */
export function keepingStep(
  op: "within" | "without",
  file: string | undefined,
  { path, declaration, inventory, steps }: View,
  columns: readonly string[] | undefined,
): Step {
  const other: OtherTable = { file, path, declaration, inventory, steps };
  // As a link would give it back, without the fields that are not set.
  return JSON.parse(JSON.stringify({ op, tables: [other], columns }));
}
