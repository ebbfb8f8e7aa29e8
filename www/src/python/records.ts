/** Snippets for text, Parquet and Arrow. */

import { literal } from "../text/names";
import { type Code, isGzipped, type Selection } from "./code";

/** Readers differ on what a row of text is, and one row more would shift all the rest. */
const checkCount = (name: string, { file }: Selection) =>
  `assert len(${name}) == ${file.tables[0]?.length}, "deckle counted other rows"`;

/** pandas is told the dialect and the columns of text that deckle found. */
async function delimitedCode(selection: Selection): Promise<Code> {
  const { file } = selection;
  const { separator, header, decimal, encoding, padded } = await file.attributes();
  const hasHeader = typeof header === "number";
  const texts = (await file.list())
    .filter(({ dtype }) => dtype === "str")
    .map(({ name }) => `${hasHeader ? literal(name) : Number(name)}: str`);
  const options = [
    "path",
    separator !== "," && `sep=${literal(`${separator}`)}`,
    padded === true && "skipinitialspace=True",
    hasHeader ? header > 0 && `skiprows=${header}` : "header=None",
    decimal === "," && 'decimal=","',
    encoding !== "utf-8" && `encoding=${literal(`${encoding}`)}`,
    texts.length > 0 && `dtype={${texts.join(", ")}}`,
    "index_col=False",
    'dtype_backend="numpy_nullable"',
    'float_precision="round_trip"',
  ];
  const lines = [
    "frame = pd.read_csv(",
    ...options.filter(Boolean).map((option) => `    ${option},`),
    ")",
    `if len(frame) > ${file.tables[0]?.length}:  # deckle skips rows of nothing but separators`,
    '    frame = frame.dropna(how="all").reset_index(drop=True)',
    checkCount("frame", selection),
    "subset = frame.iloc[rows]",
  ];
  return { imports: ["pandas as pd"], lines };
}

/** Not with pandas, which turns "007" into 7 and rounds large integers. */
async function jsonCode(selection: Selection): Promise<Code> {
  const { file } = selection;
  const { encoding } = await file.attributes();
  const codec = literal(encoding === "utf-8" ? "utf-8-sig" : `${encoding}`);
  const gzip = isGzipped(selection);
  const records =
    file.format === "json"
      ? "json.load(file)"
      : "[json.loads(line) for line in file if line.strip()]";
  const lines = [
    `with ${gzip ? "gzip." : ""}open(path, "rt", encoding=${codec}) as file:`,
    `    records = ${records}`,
    checkCount("records", selection),
    "subset = [records[row] for row in rows]",
  ];
  return { imports: gzip ? ["gzip", "json"] : ["json"], lines };
}

// Not with pandas either, which rounds the large integers of a column that has a null.
const PARQUET: Code = {
  imports: ["pyarrow.parquet as pq"],
  lines: ["subset = pq.read_table(path).take(rows)"],
};

const ARROW: Code = {
  imports: ["pyarrow as pa"],
  lines: [
    "stream = pa.memory_map(path)",
    'reader = pa.ipc.open_file if stream.read_at(6, 0) == b"ARROW1" else pa.ipc.open_stream',
    "subset = reader(stream).read_all().take(rows)",
  ],
};

export async function recordsCode(selection: Selection): Promise<Code | undefined> {
  switch (selection.file.format) {
    case "csv":
    case "tsv":
      return delimitedCode(selection);
    case "json":
    case "jsonl":
      return jsonCode(selection);
    case "parquet":
      return PARQUET;
    case "arrow":
      return ARROW;
    default:
      return undefined;
  }
}
