/** A pickled list with a tuple for each row, as a dictionary of columns. */
import type { Column } from "deckle";
import { borrow } from "../../state/tables";
import { segmentsOf } from "../../text/names";
import { dictionaryOf, type Field } from "../spelling";
import { COLUMNS, type Subset } from "../subset";
import type { Load } from "./load";
import { isSplit } from "./splits";
import { Tree } from "./tree";

const isPosition = (name: string) => /^\d+$/.test(name);

/**
 * A tuple of whole arrays has numbered children and columns too, but there each child is as long as
 * the table.
 */
export async function areTuples(load: Load): Promise<boolean> {
  const { file, table, call } = load;
  const names = table.columns.map(({ name }) => name);
  const arePairs = `${names}` === "x,y";
  const isPickled = ["pickle", "torch", "npy", "npz"].includes(file.format);
  if (!isPickled || !(arePairs || names.every(isPosition))) return false;

  const [tree, here] = [new Tree(load), segmentsOf(table.path)];
  if (await isSplit(tree, here)) return false;
  const children = await tree.list(here);
  const length = await borrow(file.table(table.path, call), async (whole) => whole.length);
  const isChild = ({ name }: Column) => children.get(name)?.shape?.[0] === length;
  const isList = children.size === length && [...children.keys()].every(isPosition);
  return isList && !table.columns.every(isChild);
}

export async function loadTuples(load: Load): Promise<Subset> {
  const { script, table } = load;
  const [tree, here] = [new Tree(load), segmentsOf(table.path)];
  await tree.open([here]);
  const fields = table.columns.map(
    ({ name }, k): Field => [name, `[tuples[row][${k}] for row in rows]`],
  );
  script.write(`tuples = ${tree.node(here)}`, `subset = ${dictionaryOf(fields)}`);
  return COLUMNS;
}
