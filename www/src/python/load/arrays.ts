/** Tables whose columns are each an array in the file's tree, as a dictionary of columns. */
import type { Column, Declaration, Form } from "deckle";
import { borrow } from "../../state/tables";
import { segmentsOf } from "../../text/names";
import { dictionaryOf, type Field } from "../spelling";
import { COLUMNS, lone, type Subset } from "../subset";
import type { Load } from "./load";
import { dividersOf, keysOf, spansCode } from "./spans";
import { isSplit, placeInSplit } from "./splits";
import { type Keys, Tree } from "./tree";

const depthOf = ({ items }: Form): number => (items ? 1 + depthOf(items) : 0);

const isLone = ({ table }: Load) => ["array", "sparse", "label-tensor"].includes(table.layout);

/** How the table's rows divide its items, whether the user or its layout says so. */
async function dividerOf({ table, declaration = {} }: Load, tree: Tree): Promise<Declaration> {
  if (dividersOf(declaration).length) return declaration;
  if (table.layout === "ragged") return { pointers: "pointers" };
  if (table.layout !== "humandata") return {};
  const isGroup = (await tree.entry(["optional"]))?.kind === "group";
  for (const ranges of [isGroup ? ["optional", "frame_range"] : [], ["frame_range"]]) {
    const { shape } = (await tree.entry(ranges)) ?? {};
    if (shape?.length) return { ranges };
  }
  return {};
}

/** Where a column is stored. Its name is its path from the table's, or else from the root. */
async function placeOf(load: Load, tree: Tree, name: string): Promise<Keys> {
  const here = segmentsOf(load.table.path);
  if (isLone(load)) return here;
  const { columns = [], perGroup = [] } = load.declaration ?? {};
  const declared = [...columns, ...perGroup].map((path) => keysOf(load, path));
  const found = declared.find((keys) => {
    const isBelow = keys.length > here.length && here.every((key, depth) => keys[depth] === key);
    return keys.slice(isBelow ? here.length : 0).join("/") === name;
  });
  if (found) return found;
  if (await isSplit(tree, here)) return placeInSplit(tree, here, name);
  const [first = "", ...rest] = name.split("/");
  for (const keys of [[name], [first, rest.join("/")]]) {
    const path = [...here, ...keys];
    if (await tree.entry(path)) return path;
  }
  return [...here, first, ...rest];
}

/** Whether a column's rows are spans of the stored array, which may itself be ragged. */
async function isDivided({ file, call }: Load, tree: Tree, column: Column, keys: Keys) {
  const { kind } = (await tree.entry(keys)) ?? {};
  if (!column.items || (kind !== "ragged" && kind !== "group")) return column.items !== undefined;
  const { columns } = await borrow(file.table(keys, call), async (stored) => stored);
  return depthOf(column) > (columns.length === 1 ? depthOf(columns[0] as Form) : 0);
}

/** HumanData gives a score of 1 to boxes that are stored without one. */
async function arrayCode({ table }: Load, tree: Tree, keys: Keys): Promise<string> {
  const isBoxes = table.layout === "humandata" && keys.join("/") === "bbox_xywh";
  const [count, width] = (isBoxes && (await tree.entry(keys))?.shape) || [];
  return width === 4 ? `np.c_[${tree.node(keys)}, np.ones(${count})]` : tree.node(keys);
}

export async function loadArrays(load: Load): Promise<Subset> {
  const { script, table } = load;
  const tree = new Tree(load);
  const divider = await dividerOf(load, tree);
  const places = await Promise.all(table.columns.map(({ name }) => placeOf(load, tree, name)));
  await tree.open([...places, ...dividersOf(divider).map((path) => keysOf(load, path))]);
  const spans = await spansCode(load, tree, divider);

  const fields: Field[] = [];
  for (const [k, column] of table.columns.entries()) {
    const keys = places[k] ?? [];
    const array = await arrayCode(load, tree, keys);
    const hasSpans = spans.length > 0 && (await isDivided(load, tree, column, keys));
    const reader = await tree.reader(keys, (hasSpans && column.items) || column);
    const code = hasSpans ? `split(${reader}, ${array}, spans)` : `${reader}(${array}, rows)`;
    fields.push([column.name, code]);
  }
  if (table.layout === "label-tensor") {
    script.write(`subset = ${tree.node(places[0] ?? [])}[rows.tolist()]`);
    return lone("values", "subset.as_subclass(torch.Tensor)");
  }
  script.write(...spans, `subset = ${dictionaryOf(fields)}`);
  return COLUMNS;
}
