/** The table of a folder's shards. The script reads only the shards that hold the wanted rows. */
import { bisectLeft } from "d3-array";
import {
  type Column,
  type Format,
  formats,
  type Label,
  type Layout,
  type Shard,
  type Table,
  toList,
} from "deckle";
import { unescaped } from "../../state/hub";
import { borrow } from "../../state/tables";
import { isInteger, isTime } from "../../text/dtypes";
import { isPackedName } from "../../text/suffixes";
import { pointersOf } from "../numbers";
import { memberCode, UNPACKING } from "../place";
import { NoScript } from "../script";
import { dictionaryOf, indented, literal, packed } from "../spelling";
import type { Subset } from "../subset";
import type { Folder, Load, Loader } from "./load";

interface Needed extends Shard {
  /** The number of its first row in the table. */
  start: number;
}

/** A shard as it reads by itself. */
interface Member {
  name: string;
  format?: Format;
  layout: Layout;
  columns: readonly Column[];
  dialect: string;
}

/** The shards that hold some rows, and the numbers of those rows among these shards alone. */
function narrow(shards: readonly Shard[], rows: Float64Array) {
  const starts = pointersOf(Float64Array.from(shards, ({ length }) => length));
  const owners = rows.map((row) => bisectLeft(starts, row + 1) - 1);
  // Without rows, one shard still tells the columns.
  const anyOne = Math.max(
    0,
    shards.findIndex(({ length }) => length > 0),
  );
  const positions = rows.length ? [...new Set(owners)].sort((a, b) => a - b) : [anyOne];
  const needed = positions.map(
    (at): Needed => ({ ...(shards[at] as Shard), start: starts[at] ?? 0 }),
  );
  const shifts = new Map<number, number>();
  let count = 0;
  for (const [k, { start, length }] of needed.entries()) {
    shifts.set(positions[k] ?? 0, start - count);
    count += length;
  }
  return { needed, rows: rows.map((row, k) => row - (shifts.get(owners[k] ?? 0) ?? 0)) };
}

/** Opens the folder again, with each file as a dataset of its own. */
async function inspect({ text, table, call }: Load, folder: Folder, shards: readonly Shard[]) {
  const keys = keysOf(table.shards);
  const asked = Object.entries(text.dtypes ?? {}).filter(([name]) => !keys.has(name));
  const dtypes = asked.length ? Object.fromEntries(asked) : undefined;
  const file = await folder.reopen({ ...text, dtypes, shards: false, subset: undefined }, call);
  const members: Member[] = [];
  try {
    for (const { name } of shards) {
      const path = name.split("/");
      const { columns, formats, layout } = await borrow(file.table(path, call), async (own) => own);
      const dialect = JSON.stringify(await file.attributes(path, call));
      members.push({ name, format: formats[0]?.format, layout, columns, dialect });
    }
    return members;
  } catch (error) {
    call.signal?.throwIfAborted();
    throw new NoScript(`A shard does not open by itself. ${(error as Error).message}`);
  } finally {
    await file.close();
  }
}

/** Whether a shard's cells give the table's values when they are read with the table's types. */
function hasCellsOf({ columns }: Table, member: Member): boolean {
  const fits = ({ name, dtype }: Column, own: Column | undefined) =>
    own?.name === name &&
    (own.dtype === dtype || dtype === "str" || (isInteger(own.dtype) && dtype === "float64"));
  return (
    member.columns.length === columns.length &&
    columns.every((column, k) => fits(column, member.columns[k]))
  );
}

/** JSON keeps its own types in Python, so a shard's numbers cannot become the table's text. */
function hasValuesOf({ columns }: Table, member: Member): boolean {
  const texts = new Set(columns.filter(({ dtype }) => dtype === "str").map(({ name }) => name));
  return member.columns.every(({ name, dtype }) => dtype === "str" || !texts.has(name));
}

/** deckle guesses each text's dialect and types anew, and the script reads them all in one way. */
async function refuseUnlike({ file, table, format, call }: Load, members: readonly Member[]) {
  const dialect = JSON.stringify(await file.attributes(table.path, call));
  const fits = formats[format].isDelimited ? hasCellsOf : hasValuesOf;
  const laidOut = members.find(({ layout }) => layout !== "records");
  if (laidOut) throw new NoScript(`The shard “${laidOut.name}” is not a plain list of rows.`);
  const odd = members.find(
    (own) => own.format !== format || own.dialect !== dialect || !fits(table, own),
  );
  if (odd) throw new NoScript(`The shard “${odd.name}” is not written as the others are.`);
}

/** The keys of folders named `key=value`. */
const keysOf = (shards: readonly Shard[]) =>
  new Set(
    shards.flatMap(({ name }) =>
      Array.from(name.matchAll(/(?<=^|\/)([^/=]+)=[^/]*\//g), ([, key = ""]) => unescaped(key)),
    ),
  );

/** Each row takes its shard's value, just as deckle read it from the folder's name. */
async function addPartitions(
  load: Load,
  needed: readonly Needed[],
  keys: string[],
  subset: Subset,
) {
  const { script, file, table, call } = load;
  const firstRows = needed.filter(({ length }) => length > 0).map(({ start }) => start);
  script.write('owners = np.searchsorted(np.cumsum(list(shards.values())), rows, "right")');
  await borrow(file.table(table.path, call), (whole) =>
    borrow(whole.select(firstRows, call), async (first) => {
      for (const key of keys.toReversed()) {
        const values = toList(await first.read(key, call)) as (Label | null)[];
        const spelled = values.map((value) => (value === null ? "None" : literal(value)));
        script.write(
          `values = ${packed("[", spelled, "]")}`,
          ...(subset.addColumn?.(key, "np.array(values, object)[owners]") ?? []),
        );
      }
    }),
  );
}

function refuseDoubts({ file, table }: Load): void {
  const has = (code: string) => file.notes.some((note) => note.code === code);
  if (has("absent-columns")) throw new NoScript("Some shards lack columns that others have.");
  if (has("ambiguous-date") && table.columns.some(({ dtype }) => isTime(dtype))) {
    throw new NoScript("A shard's dates do not tell the day from the month.");
  }
}

export async function loadShards(load: Load, folder: Folder, format: Format, loader: Loader) {
  const { script, table, call } = load;
  const { isText } = formats[format];
  refuseDoubts(load);
  const { needed, rows } = narrow(table.shards, load.rows);
  const keys = keysOf(table.shards);
  const inspected = isText ? needed : needed.slice(0, keys.size ? 1 : 0);
  const members = inspected.length ? await inspect(load, folder, inspected) : [];
  const names = table.columns.map(({ name }) => name);
  const isStored = (name: string) =>
    !keys.has(name) || members.some(({ columns }) => columns.some((own) => own.name === name));

  script.define("rows", rows);
  script.write(`shards = ${dictionaryOf(needed.map(({ name, length }) => [name, `${length}`]))}`);
  const readEach: Load["readEach"] = (variable, lines, joined) => [
    "parts = []",
    "for name, length in shards.items():",
    ...indented([
      `path = ${memberCode(folder.root, load.hub)}`,
      ...(needed.some(({ name }) => isPackedName(name)) ? UNPACKING : []),
      ...lines,
      `assert len(${variable}) == length, "deckle counted other rows"`,
      `parts.append(${variable})`,
    ]),
    `${variable} = ${joined}`,
  ];
  const subset = await borrow(
    table.extract(names.filter(isStored), call),
    async (stored: Table) => {
      const own = { ...load, table: stored, format, readEach };
      if (isText) await refuseUnlike(own, members);
      return loader(own);
    },
  );
  const partitions = names.filter((name) => !isStored(name));
  if (partitions.length) await addPartitions(load, needed, partitions, subset);
  return subset;
}
