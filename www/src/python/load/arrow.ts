/** Parquet and Arrow as a pyarrow table. pandas would round the large integers beside a null. */
import type { Column } from "deckle";
import { columnCode } from "../names";
import { NoScript } from "../script";
import { listOf, literal } from "../spelling";
import { COLUMNS, isSeries, type Subset } from "../subset";
import type { Load } from "./load";

const ARROW: Subset = {
  toColumns: () => ["subset = subset.to_pydict()"],
  keepColumns: (names) => [`subset = subset.select(${listOf(names)})`],
  addColumn: (name, values) => [`subset = subset.add_column(0, ${literal(name)}, [${values}])`],
  cellsOf: ({ name }) => `${columnCode(name)}.to_pylist()`,
  put({ columns }, { name }, { kind, code }) {
    if (kind !== "series") return undefined;
    const start = columns.some((own) => own.name === name)
      ? `set_column(subset.column_names.index(${literal(name)}), `
      : "append_column(";
    return [`subset = subset.${start}${literal(name)}, pa.array(${code}))`];
  },
  // A duration may be a time of day in Arrow, which is another type in Python.
  set: (column, value) =>
    isSeries(column) && !column.dtype.startsWith("timedelta")
      ? [`subset = edited_table(subset, ${literal(column.name)}, changed, ${value})`]
      : undefined,
};

const READING_IPC = [
  "stream = pa.memory_map(path)",
  'reader = pa.ipc.open_file if stream.read_at(6, 0) == b"ARROW1" else pa.ipc.open_stream',
  "table = reader(stream).read_all()",
];

interface RangeIndex {
  name?: unknown;
  start: number;
  step: number;
}

/** The index that pandas keeps in the metadata alone, if deckle shows it as the first column. */
function rangeIndex(metadata: unknown, first: Column | undefined): RangeIndex | undefined {
  try {
    const indexes: RangeIndex[] = JSON.parse(`${metadata}`).index_columns;
    return indexes.find(({ name }) => name !== undefined && `${name}` === first?.name);
  } catch {
    // Metadata that are absent or are not pandas' name no index.
    return undefined;
  }
}

/** Makes `table` of the file at `path`, with the columns that deckle shows. */
async function reading({ file, table, format, readEach, call }: Load): Promise<string[]> {
  const { columns } = table;
  const names = columns.map(({ name }) => name);
  // As nanoseconds, Spark's times would wrap around after the year 2261.
  const hasMicroseconds = columns.some(({ dtype }) => dtype === "datetime64[us]");
  const unit = hasMicroseconds ? ', coerce_int96_timestamp_unit="us"' : "";
  const lines =
    format === "parquet" ? [`table = pq.ParquetFile(path${unit}).read()`] : [...READING_IPC];

  const index = rangeIndex((await file.attributes(table.path, call)).pandas, columns[0]);
  if (index && readEach) throw new NoScript("Each shard has a pandas index that is not stored.");
  if (index) {
    const values = `${Number(index.start)} + ${Number(index.step)} * np.arange(len(table))`;
    lines.push(
      `if table.num_columns < ${names.length}:`,
      `    table = table.add_column(0, ${literal(names[0] ?? "")}, [${values}])`,
    );
  }
  // Shards are joined by their columns' names, and never by their order.
  if (readEach) return [...lines, `table = table.select(${listOf(names)})`];
  // A name that stands twice has a number the second time.
  if (names.some((name) => /\.\d+$|^Unnamed: /.test(name))) {
    lines.push(`table = table.rename_columns(${listOf(names)})`);
  }
  return lines;
}

export async function loadArrow(load: Load): Promise<Subset> {
  const { script, table, readEach } = load;
  const { columns } = table;
  const lines = await reading(load);
  const joined = 'pa.concat_tables(parts, promote_options="permissive")';
  script.write(...(readEach?.("table", lines, joined) ?? lines));
  script.write(
    "try:",
    "    subset = table.take(rows)",
    "except pa.ArrowNotImplementedError:  # as for views of strings",
    "    subset = pa.concat_tables([table[:0], *(table.slice(row, 1) for row in rows)])",
  );

  const standIns = columns.flatMap(({ name, kind, dtype, shape }) => {
    const cells = columnCode(name);
    if (kind === "sparse") return `${cells} = as_sparse(${cells}, ${shape[1]})`;
    if (!dtype.startsWith("complex")) return [];
    return `${cells} = np.array(${cells}).reshape(-1, ${[...shape.slice(1), 2].join(", ")}) @ [1, 1j]`;
  });
  if (!standIns.length) return ARROW;
  script.write(...ARROW.toColumns(table), ...standIns);
  return COLUMNS;
}
