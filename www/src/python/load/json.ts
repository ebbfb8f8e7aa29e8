/** JSON and JSON Lines as a list of records. pandas would turn "007" into 7, and round large integers. */
import type { Column, Plain, Values } from "deckle";
import { borrow } from "../../state/tables";
import { isInteger, isTime } from "../../text/dtypes";
import { listOf, literal } from "../spelling";
import type { Subset } from "../subset";
import type { Load } from "./load";
import { checkingDates, definingMissing, parsing, readingText, saidMissing } from "./text";

const RECORDS: Subset = {
  toColumns: ({ columns }) => [
    `names = ${listOf(columns.map(({ name }) => name))}`,
    "subset = {name: [record.get(name) for record in subset] for name in names}",
  ],
  keepColumns: (names) => [
    `names = ${listOf(names)}`,
    "subset = [{name: record.get(name) for name in names} for record in subset]",
  ],
  addColumn: (name, values) => [
    `subset = [{${literal(name)}: value, **record} for value, record in zip(${values}, subset)]`,
  ],
  cellsOf: ({ name }) => `field(subset, ${literal(name)})`,
  put(_, { name, kind: form }, { kind, code }) {
    if (form === "sparse") return undefined;
    const cells = kind === "series" ? `cells_of(${code})` : code;
    return [`for record, value in zip(subset, ${cells}):`, `    record[${literal(name)}] = value`];
  },
  set: ({ name }, value) => ["for row in changed:", `    subset[row][${literal(name)}] = ${value}`],
};

/** Makes `records` and their `labels` of `document`, in one of pandas' orientations. */
function rearranging(orient: Plain, names: string[]): string[] {
  if (orient === "index") return ["labels, records = list(document), list(document.values())"];
  if (orient === "split") {
    return [
      `names = ${listOf(names)}`,
      'records = [dict(zip(names[len(names) - len(row) :], row)) for row in document["data"]]',
      'labels = document.get("index", [])',
    ];
  }
  return [
    "by_label = {}",
    "for name, cells in document.items():",
    "    for label, cell in cells.items() if isinstance(cells, dict) else enumerate(cells):",
    "        by_label.setdefault(label, {})[name] = cell",
    "labels, records = list(by_label), list(by_label.values())",
  ];
}

/** The labels are the first column, unless they only count the rows. */
function labelling(first: Column | undefined): string[] {
  if (!first || !/^index(\.\d+)?$/.test(first.name)) return [];
  const [name, label] = [literal(first.name), isInteger(first.dtype) ? "int(label)" : "label"];
  return [
    `if not any(${name} in record for record in records):`,
    `    records = [{${name}: ${label}, **record} for label, record in zip(labels, records)]`,
  ];
}

/** Makes `records` of `text`, wherever deckle found them in it. */
function finding({ format, table }: Load, { orient, rowsKey }: Record<string, Plain>): string[] {
  const names = table.columns.map(({ name }) => name);
  if (format === "jsonl") return ["records = json_values(text)"];
  if (orient !== undefined) {
    const lines = [...rearranging(orient, names), ...labelling(table.columns[0])];
    return ["document = json.loads(text, strict=False)", ...lines];
  }
  const lookups = [rowsKey ?? []].flat().map((key) => `[${literal(`${key}`)}]`);
  return [`records = json.loads(text, strict=False)${lookups.join("")}`];
}

/** What a row that is no record becomes. */
function recordCode(names: string[]): string {
  if (names.includes("values")) return '{"values": row}';
  const areCells = names.length > 0 && names.every((name, position) => name === `${position}`);
  return areCells ? "{str(k): cell for k, cell in enumerate(row or [])}" : "{}";
}

function hasTimes(values: Values): boolean {
  if (values.kind === "ragged") return hasTimes(values.values);
  if (values.kind === "record") return Object.values(values.fields).some(hasTimes);
  return isTime(values.dtype);
}

export async function loadJson(load: Load): Promise<Subset> {
  const { script, file, table, readEach, call } = load;
  const text = { ...load.text, thousands: undefined, decimal: undefined };
  const found = await file.attributes(table.path, call);
  const other = recordCode(table.columns.map(({ name }) => name));
  const said = saidMissing(text);
  const lines = [...readingText(found.encoding), ...finding(load, found)];
  const counting = `assert len(records) == ${file.tables[0]?.length}, "deckle counted other rows"`;
  const joined = "[record for part in parts for record in part]";
  script.write(
    ...(readEach?.("records", lines, joined) ?? [...lines, counting]),
    `subset = [dict(row) if isinstance(row, dict) else ${other} for row in take(records, rows)]`,
    said !== undefined && `subset = [without(record, ${listOf(said)}) for record in subset]`,
  );

  const isAsked = ({ name, dtype }: Column) =>
    dtype !== "str" && Object.hasOwn(text.dtypes ?? {}, name);
  const parsed = table.columns.filter((column) => isTime(column.dtype) || isAsked(column));
  script.write(parsed.length > 0 && definingMissing(text));
  for (const column of parsed) {
    const name = literal(column.name);
    const all = `row.get(${name}) if isinstance(row, dict) else row for row in records`;
    script.write(
      readEach !== undefined && checkingDates(column, all, "records", text),
      `values = ${parsing(column, `field(subset, ${name})`, all, text)}`,
      "for record, value in zip(subset, values):",
      `    record[${name}] = value`,
    );
  }

  await borrow(table.select([], call), async (none) => {
    for (const { name } of table.columns.filter(({ dtype }) => dtype === "object")) {
      if (!hasTimes(await none.read(name, call))) continue;
      script.remark("Dates inside lists and records stay the text that the file has.");
    }
  });
  const isMixed = file.notes.some(({ code }) => code === "mixed-values");
  if (isMixed || Object.values(text.dtypes ?? {}).includes("str")) {
    script.hasMixedValues = true;
    script.remark("Numbers and lists that are shown as text keep their JSON types.");
  }
  return RECORDS;
}
