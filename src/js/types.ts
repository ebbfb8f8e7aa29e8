import type { FORMATS, LAYOUTS } from "./generated/catalogue.js";
import type { Axis, DType, Index, Label, NumberArray, Plain, Scalar, Values } from "./values.js";

/** Segments with `/` between them, or an array of segments for a name such as `km/h`. */
export type Path = string | readonly string[];

/** A file format that deckle reads and writes. */
export type Format = keyof typeof FORMATS;

/** What `formats` tells of one. */
export interface FormatInfo {
  /** Its name for people, such as `"JSON Lines"`. */
  readonly title: string;
  /** Without the dot, and the usual one first. An export accepts each in place of the name. */
  readonly suffixes: readonly string[];
  /** The suffixes that an export with `asSource` may keep from its source's name. */
  readonly keptSuffixes: readonly string[];
  /** Whether it is a folder of files, which is a zip where it goes to a `Blob` or a stream. */
  readonly isFolder: boolean;
  /** Whether the options for text apply to it. */
  readonly isText: boolean;
  /** Whether it is text with separators between its cells, to which `escapeFormulas` applies. */
  readonly isDelimited: boolean;
}

/** The convention by which stored arrays form a table. */
export type Layout = keyof typeof LAYOUTS;

/** What `layouts` tells of one. */
export interface LayoutInfo {
  /** Its name for people, such as `"AnnData"`. */
  readonly title: string;
  /** What one row is called, such as `"frame"`. */
  readonly row: string;
  /** What one item of a ragged row is called, such as `"instance"`. */
  readonly item: string;
}

/** How far a long call has come, in units of its own. */
export interface Progress {
  done: number;
  total: number;
}

/** What every long call takes. */
export interface CallOptions {
  /** Stops the call, which then rejects with the code `aborted`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** A WebAssembly binary, or the place to fetch it from. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

/** How text and folders are read. Whatever is left out is told from the content. */
export interface TextOptions {
  /** The character between cells. */
  separator?: string;
  /** Whether a row names the columns, or the number of that line, from 0. */
  header?: boolean | number;
  /** The character before the decimals. */
  decimal?: "." | ",";
  /** A WHATWG label such as `"windows-1252"`. The default is UTF-8. */
  encoding?: string;
  /** The character around a cell that holds separators or line breaks, or `false` for none. */
  quote?: string | false;
  /** The character before a quote within a quoted cell. By default, such a quote is doubled. */
  escape?: string;
  /** The character between groups of three digits. */
  thousands?: string;
  /** The dtype of some columns, by their names. */
  dtypes?: Readonly<Record<string, DType>>;
  /** Reads columns of dates as datetimes. `"dmy"` or `"mdy"` says whether the day comes first. */
  dates?: boolean | "dmy" | "mdy";
  /** The words that mean a missing value, in place of the usual ones. */
  missing?: readonly string[];
  /** What becomes of rows that hold nothing but separators. */
  blankRows?: "skip" | "keep";
  /** How JSON holds its table, under pandas' names. */
  orient?: "records" | "values" | "columns" | "index" | "split" | "table";
  /** The key under which a JSON object holds the rows. */
  rowsKey?: string;
  /** Whether a folder's files are the shards of a table, or each a dataset of its own. */
  shards?: boolean;
  /** The one subset to open, of a dataset that has several. */
  subset?: string;
}

/** Options of `open`. */
export interface OpenOptions extends CallOptions, TextOptions {
  /** The file's name, as a hint for text formats. */
  name?: string;
  /** The bytes that the open file may add, beyond results and row indices. 256 MiB by default, and at least 64 MB. */
  memory?: number;
  /**
   * How many other workers may inflate and compress for it. The default is one for each core but
   * the file's own, and at most 7.
   */
  workers?: number;
  /** Sent with each request for a URL. */
  headers?: Record<string, string>;
  /** An access token, which is sent to the Hub's origin alone. In Node, the default is `HF_TOKEN`. */
  token?: string;
  /** The address of the Hugging Face Hub, or of a mirror. In Node, the default is `HF_ENDPOINT`. */
  hub?: string;
  /** Where the binary is, if not beside the package's own files. Both names mean the same one. */
  wasm?: { core?: WasmSource; arrow?: WasmSource };
}

/** Options of `peek`. */
export interface PeekOptions extends OpenOptions {
  /** 100 by default. */
  rows?: number;
  /** The table's. The default is the main one. */
  path?: Path;
}

/** The first rows of a file. Closing it closes the file, and so every table that was made from it. */
export interface FirstRows extends Table, Pick<DeckleFile, "format" | "notes"> {}

/** What values stand for. They are read as they are stored all the same. */
export type Meaning = Readonly<
  /** `names[k]` is the name of the number `k`, and is empty if that names no class. */
  | { kind: "class"; names: readonly string[] }
  /** Numbers have a `shape`: height and width, with any channels last ("hwc") or first ("chw"). Without it, a value is a file. */
  | { kind: "image"; shape?: readonly number[]; order?: "hwc" | "chw" }
  | { kind: "audio" }
  | { kind: "chat" }
>;

/** The type and shape of values, known before any is read. */
export interface Form {
  kind: Values["kind"];
  dtype: DType;
  shape: number[];
  axes?: Axis[];
  /** The form of a ragged array's items. */
  items?: Form;
  /** The time zone of datetimes, such as `"Europe/Oslo"` or `"+01:00"`. Their values are in UTC. */
  zone?: string;
  /** The members of an HDF5 enum. Its values are their numbers. */
  members?: { name: string; value: number | bigint }[];
  /** It comes from the file's metadata, its layout or a cell's first bytes, or from `withMeaning`. */
  meaning?: Meaning;
}

/** A table's column. Its shape starts with the table's length. */
export interface Column extends Form {
  name: string;
}

/** A child in a file's tree. One that cannot be read has the kind `"error"`. */
export interface Entry extends Pick<Form, "zone" | "members"> {
  name: string;
  /** An array when a segment has a `/` in it. */
  path: Path;
  kind: Values["kind"] | "group" | "other" | "error";
  dtype?: DType;
  shape?: number[];
  error?: string;
}

/** A table found in a file. */
export interface TableEntry {
  path: Path;
  layout: Layout;
  length: number;
}

/** One of the files that a table was opened from. */
export interface Shard {
  /** Its path within the folder. */
  readonly name: string;
  readonly length: number;
}

/** A broken invariant, or something that an export could not hold. */
export interface Finding {
  code: string;
  path: string;
  message: string;
}

/** A doubt about how a file was read. Unlike a finding, it does not say that the file is broken. */
export interface Note {
  code: string;
  path: string;
  message: string;
  /** The options of `open` that would read the file the other way, with those that were given. */
  options?: TextOptions;
}

/** A layout given by hand. Paths are relative to the table's, unless they start with `/`. */
export interface Declaration {
  /** Row `r` owns items `pointers[r]..pointers[r + 1]`. */
  pointers?: Path;
  /** A `[start, end)` pair for each row. */
  ranges?: Path;
  /** The number of items in each row. */
  sizes?: Path;
  /** Each row's first item. Without `ends`, a row ends where the next one starts. */
  starts?: Path;
  /** The end of each row's items. Without `starts`, a row starts where the last one ends. */
  ends?: Path;
  /** The number of the first item: 1 for positions from MATLAB, R, Julia or Fortran. 0 by default. */
  base?: 0 | 1;
  /** The arrays to show. The default is every sibling whose length fits. */
  columns?: readonly Path[];
  /** Those with a row for each group. Only needed if there are as many items as groups. */
  perGroup?: readonly Path[];
  /** Labels for the last axis, or the path of an array of them, by column name if need be. */
  labels?: string | readonly Label[] | Record<string, string | readonly Label[]>;
}

/** Options of a read. */
export interface ReadOptions extends CallOptions {
  /** An index for each axis after the first. On ragged values, the first cuts each row's items. */
  axes?: readonly (Index | null | undefined)[];
}

/** Figures over values. NaN and nulls count as `missing` alone, and `std` divides by `count`. */
export interface Summary {
  count: number;
  missing: number;
  infinities: number;
  min: number | bigint | null;
  max: number | bigint | null;
  mean: number | null;
  std: number | null;
}

/** Finite values: `counts[k]` of them lie in `[edges[k], edges[k + 1])`. */
export interface Histogram {
  edges: number[];
  counts: number[];
}

/** What `table.stats` gives. */
export interface Stats extends Summary {
  /** For each label of a labelled last axis, or each component of a short unlabelled one. */
  labels?: (Summary & { label: Label })[];
  histogram?: Histogram;
  /** The commonest values of text, categories, booleans, and integers with few values. */
  top?: { value: Scalar; count: number }[];
  /** The number of different values, given with `top` unless there are too many to count. */
  distinct?: number;
  /** The lengths of text that is not categorical, in characters. */
  lengths?: Summary & { histogram?: Histogram };
  /** The item counts of a ragged column's rows. */
  sizes?: Summary & { histogram?: Histogram; empty: number; total: number };
}

/** Options of `table.split`. */
export interface SplitOptions extends CallOptions {
  /** The share of rows to validate on, 0.2 by default. */
  validation?: number;
  /** The share of rows for a third part, to test on. */
  test?: number;
  /** On by default when a `seed` is given. */
  shuffle?: boolean;
  /** 0 by default. */
  seed?: number;
  /** A column whose labels keep their shares on both sides. */
  stratify?: string;
  /** A column none of whose values is on both sides. */
  groups?: string;
}

/** Options of `table.sampleByLabel`. */
export interface SampleOptions extends CallOptions {
  /** The rows in one draw, 2 by default. */
  samplesPerLabel?: number;
  withReplacement?: boolean;
  /** The number of rows to draw, in place of one epoch. Without replacement there may be fewer. */
  size?: number;
  /** 0 by default. */
  seed?: number;
}

/** Options of an export. */
export interface ExportOptions extends CallOptions {
  /** A format, or one of its suffixes. The default is the format that was opened. */
  format?: Format | (typeof FORMATS)[Format]["suffixes"][number];
  /** In CSV and TSV, puts `'` before text that a spreadsheet would take for a formula. */
  escapeFormulas?: boolean;
  /** In the format that was opened, keeps the source's spelling: the source with rows left out. */
  asSource?: boolean;
  /** Writes a folder of shards, each with this many rows but the last. */
  shardRows?: number;
  /** Receives whatever the format could not hold. The default is `console.warn`. */
  onWarning?: (warning: Finding) => void;
}

/** A stream, a `FileSystemDirectoryHandle` or, in Node, the path of a file or a folder. */
export type ExportTarget =
  WritableStream<Uint8Array> | { readonly kind: "directory" } | string | URL;

/** One column's name, or several. */
export type Names = string | readonly string[];

/** An expression such as `"log(count + 1)"`, or a value for each of the table's rows. */
export type NewColumn = string | Values | NumberArray | readonly Plain[];

/** Data within a step. A number that JSON cannot hold is spelled as `{ $number: "NaN" }`. */
export type StepData =
  null | boolean | number | string | readonly StepData[] | { readonly [name: string]: StepData };

/** A table that a step compares rows with. */
export interface OtherTable {
  /** The name of its file, if that is not the one of the table that takes the step. */
  readonly file?: string;
  readonly path: Path;
  readonly declaration?: Declaration;
  /** Whether it is the `inventory` at that path. */
  readonly inventory?: boolean;
  readonly steps?: readonly Step[];
  /** Its rows' hashes, with which the step needs no other file. Without them, `apply` needs `files`. */
  readonly hashes?: string;
}

/** Options of `table.apply`. */
export interface ApplyOptions extends CallOptions {
  /** The other open files that steps compare with, by the names that the steps give them. */
  files?: Readonly<Record<string, DeckleFile>>;
}

/** How one column differs between two tables. */
export interface ColumnChange {
  name: string;
  change: "added" | "removed" | "values";
  /** The number of rows whose value changed, or the length of the one table that has the column. */
  rows: number;
}

/** What `table.diff` gives. */
export interface Diff {
  /** The other table's rows that this one lacks. */
  added: Table;
  /** This table's rows that the other one lacks. */
  removed: Table;
  /** The other table's rows whose values differ from those of this table's row with the same key. */
  changed: Table;
  /** This table's version of each row of `changed`. */
  before: Table;
  columns: ColumnChange[];
  /** For each column whose values changed, the positions in `changed` at which they did. */
  cells: Record<string, Float64Array>;
}

/** Options of `table.batches`. */
export interface BatchOptions extends CallOptions {
  /** The rows in each batch but the last, 32 by default. */
  size?: number;
  /** All by default. */
  columns?: Names;
  /** On by default when a `seed` is given. */
  shuffle?: boolean;
  /** 0 by default. */
  seed?: number;
}

/** Options of `file.audit`. */
export interface AuditOptions extends CallOptions {
  /** The column that a model is to predict. Rows are compared without it. */
  label?: string;
  /** The one table to audit. The default is every split, or else the main table. */
  path?: Path;
}

/** Something that is wrong with a dataset's rows. */
export interface AuditFinding extends Finding {
  code:
    | "duplicates"
    | "leakage"
    | "conflicting-labels"
    | "rare-class"
    | "constant"
    | "missing"
    | "nan";
  /** The length of `rows`. */
  count: number;
  rows: Table;
  /** The columns on which rows were compared, or the one column that is at fault. */
  columns: string[];
  /** The steps that take the fault out of the table at `rows.path`. */
  fix: Step[];
  /** For equal rows within a table: set `k` is at the positions `sets[k]..sets[k + 1]` of `rows`. */
  sets?: Float64Array;
  /** For a leak: the row at `positions[k]` of `rows` equals the row `indices[k]` of the table at `path`. */
  sources?: { path: Path; positions: Float64Array; indices: Float64Array }[];
}

/**
 * One way to derive a table, as plain data. `rows` is a list such as `"17, 204, 10:50:2"`: of
 * positions for `pick`, and of the numbers that `indices()` gives for `select`.
 */
export type Step = Readonly<
  | { op: "select"; rows: string }
  | { op: "pick"; rows: string }
  | { op: "filter"; expression: string }
  | { op: "sort"; column: string; descending: boolean }
  | { op: "extract"; columns: readonly string[] }
  | { op: "keepLabels"; column: string; labels: readonly Label[] }
  | { op: "labels"; column: string }
  | { op: "withMeaning"; column: string; meaning?: Meaning }
  | { op: "groupBy"; column: string }
  | { op: "items"; column?: string; labels?: boolean }
  | { op: "children" }
  | { op: "parents" }
  | {
      op: "split";
      side: "train" | "validation" | "test";
      validation: number;
      test?: number;
      shuffle: boolean;
      seed: number;
      stratify?: string;
      groups?: string;
    }
  | {
      op: "sample";
      column: string;
      samplesPerLabel: number;
      withReplacement: boolean;
      size?: number;
      seed: number;
    }
  | { op: "withColumns"; columns: Readonly<Record<string, StepData>> }
  | { op: "edit"; rows: string; values: Readonly<Record<string, StepData>> }
  | { op: "aggregate"; by: readonly string[]; columns: Readonly<Record<string, string>> }
  | { op: "distinct"; columns?: readonly string[] }
  | { op: "duplicates"; columns?: readonly string[] }
  | { op: "within"; tables: readonly OtherTable[]; columns?: readonly string[] }
  | { op: "without"; tables: readonly OtherTable[]; columns?: readonly string[] }
>;

/** The methods of a table. A `column` may also be a label inside one, `size` or `file`. */
export interface TableMethods {
  /** The table that these steps lead to from this one. */
  apply(steps: readonly Step[], options?: ApplyOptions): PendingTable;
  /** The rows at these positions. */
  select(index: Index, options?: CallOptions): PendingTable;
  /** The rows for which an expression such as `size > 100 and pos[2] < 1.5` holds. */
  filter(expression: string, options?: CallOptions): PendingTable;
  /** The rows in stable order of a column, with missing values last. */
  sort(column: string, options?: CallOptions & { descending?: boolean }): PendingTable;
  /** These columns or labels alone. */
  extract(names: string | readonly string[], options?: CallOptions): PendingTable;
  /** The table with only these labels of a column, and of the columns that share its labels. */
  keepLabels(column: string, labels: readonly Label[], options?: CallOptions): PendingTable;
  /** A row for each label of a column, with the label first: in AnnData, the genes of `var`. */
  labels(column: string, options?: CallOptions): PendingTable;
  /** The table in which a column has this meaning or, with `null`, none. */
  withMeaning(column: string, meaning: Meaning | null, options?: CallOptions): PendingTable;
  /** A row for each value of a column, in order of first appearance, with the rest ragged. */
  groupBy(column: string, options?: CallOptions): PendingTable;
  /**
   * A row for each item of a ragged column, with the source row that owns it as `group`. With
   * `labels`, each entry of a labelled sparse column also has its `label`.
   */
  items(column?: string, options?: CallOptions & { labels?: boolean }): PendingTable;
  /** In a hierarchy, these nodes' children in the level below. */
  children(options?: CallOptions): PendingTable;
  /** In a hierarchy, these nodes' parents in the level above, each once. */
  parents(options?: CallOptions): PendingTable;
  /** The table with these columns added, or replaced where it has one of that name. */
  withColumns(columns: Readonly<Record<string, NewColumn>>, options?: CallOptions): PendingTable;
  /** The table with these values in the rows at these positions. `null` makes a cell missing. */
  edit(index: Index, values: Readonly<Record<string, Plain>>, options?: CallOptions): PendingTable;
  /** A row for each key, in order of first appearance, with figures such as `"mean(score)"`. */
  aggregate(
    by: Names,
    columns: Readonly<Record<string, string>>,
    options?: CallOptions,
  ): PendingTable;
  /** The first row of each set of rows that are equal in these columns, or in all. */
  distinct(columns?: Names, options?: CallOptions): PendingTable;
  /** Every row that has an equal, each set together, in order of first appearance. */
  duplicates(columns?: Names, options?: CallOptions): PendingTable;
  /** The rows that are also in another table, which may be of another file and format. */
  within(other: Table | PendingTable, columns?: Names, options?: CallOptions): PendingTable;
  /** The rows that are not in another table. */
  without(other: Table | PendingTable, columns?: Names, options?: CallOptions): PendingTable;
  /** What changed from this table to another. Without a `key`, rows are only added and removed. */
  diff(other: Table | PendingTable, options?: CallOptions & { key?: Names }): Promise<Diff>;
  /** The rows in batches, each with the values of every column. The next ones are read ahead. */
  batches(options?: BatchOptions): AsyncIterableIterator<Record<string, Values>>;
  /** One epoch of draws by label. */
  sampleByLabel(column: string, options?: SampleOptions): PendingTable;
  /** The training rows, the validation rows and the test rows. */
  split(options: SplitOptions & { test: number }): Promise<[Table, Table, Table]>;
  /** The training rows and the validation rows. */
  split(options?: SplitOptions): Promise<[Table, Table]>;
  /** A column's values, in the stored dtype. */
  read(column: string, options?: ReadOptions): Promise<Values>;
  /** Rows as plain objects. The bounds follow a slice's rules. */
  rows(start?: number, stop?: number, options?: CallOptions): Promise<Record<string, Plain>[]>;
  /** The item count of each row of a ragged column, without reading the items. */
  sizes(column?: string, options?: CallOptions): Promise<Float64Array>;
  /** The source row of each row. Rows made by `groupBy` have none. */
  indices(options?: CallOptions): Promise<Float64Array>;
  /** In a hierarchy, the node of a higher level that each row belongs to. */
  ancestors(level: Path, options?: CallOptions): Promise<Float64Array>;
  /** Figures over all of a column's values. */
  stats(column: string, options?: CallOptions): Promise<Stats>;
  /** These rows as a file. A folder is given as a zip. */
  export(options?: ExportOptions): Promise<Blob>;
  /** Writes these rows as a file or a folder. It closes a stream, and leaves no half file at a path. */
  exportTo(target: ExportTarget, options?: ExportOptions): Promise<void>;
  /** Frees the table. Safe to repeat. */
  close(): Promise<void>;
}

/** A lazy view: columns and a selection of rows. No method changes it. */
export interface Table extends TableMethods, AsyncDisposable {
  /** Where in the file the rows come from. */
  readonly path: Path;
  readonly layout: Layout;
  readonly length: number;
  readonly columns: readonly Column[];
  /** The ragged column that `size`, `sizes()` and `items()` refer to. */
  readonly mainColumn: string | null;
  /** The paths of its hierarchy's levels, finest first. Other tables have none. */
  readonly levels: readonly Path[];
  /** The formats that it exports to, the default first, each with the usual suffix of what `export` gives. */
  readonly formats: readonly { format: Format; suffix: string }[];
  /** The files of a folder or a list that it comes from, each with all its rows. A lone file has none. */
  readonly shards: readonly Shard[];
  /** How it was made from the table that `file.table` gave, which `apply` can repeat. */
  readonly steps: readonly Step[];
}

/** A promise of a table that also has its methods, so that steps chain under one `await`. */
export type PendingTable = Promise<Table> & TableMethods;

/** An open file. */
export interface DeckleFile extends AsyncDisposable {
  readonly format: Format;
  /** The tables found, the main one first. */
  readonly tables: readonly TableEntry[];
  /** What was guessed in reading the file. A clean file has no notes. */
  readonly notes: readonly Note[];
  /** The paths of the tables that are splits, which `audit` covers. In each subset, training comes first. */
  readonly splits: readonly Path[];
  /** The paths at which it holds a model's parameters, each of which is best seen as its `inventory`. */
  readonly checkpoints: readonly Path[];
  /** The children of a group, or the fields of a record. */
  list(path?: Path, options?: CallOptions): Promise<Entry[]>;
  /** A node's attributes. */
  attributes(path?: Path, options?: CallOptions): Promise<Record<string, Plain>>;
  /** The stored type of each of a node's attributes that has one. */
  attributeForms(path?: Path, options?: CallOptions): Promise<(Form & { name: string })[]>;
  /** An array's values in the stored dtype. `index` selects on axis 0. */
  read(path?: Path, index?: Index | null, options?: ReadOptions): Promise<Values>;
  /** The table at a path, or the main one. */
  table(path?: Path, options?: Declaration & CallOptions): PendingTable;
  /**
   * A row for each array below a path: `name`, `dtype`, `shape`, `count` and `bytes`, and `min`,
   * `max`, `mean`, `std` and `nans`, for which an array is read when they are first asked for.
   */
  inventory(path?: Path, options?: CallOptions): PendingTable;
  /** Likely layouts of a group that follows no known convention, to pass to `table`. */
  suggest(path?: Path, options?: CallOptions): Promise<Declaration[]>;
  /** Each broken invariant. `values` also scans the data for NaN and infinities. */
  check(options?: CallOptions & { values?: boolean }): Promise<Finding[]>;
  /** Looks for repeated rows, leaks between splits, doubtful labels and empty or constant columns. */
  audit(options?: AuditOptions): Promise<AuditFinding[]>;
  /** Frees the file and its tables. Safe to repeat. */
  close(): Promise<void>;
}
