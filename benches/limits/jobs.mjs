// The jobs, done through the public API. make.py has their inputs and their right answers.

/** @import { DeckleFile, ExportOptions, Table } from "deckle" */

/**
 * @typedef {object} Context
 * @property {DeckleFile} file
 * @property {() => Promise<Table>} table the file's main table
 * @property {(name: string) => Promise<void>} phase names the work that follows
 * @property {(table: Table, format?: ExportOptions["format"]) => Promise<() => Promise<Table>>} save
 *   exports to a file, and gives a function that opens it
 *
 * @typedef {object} Done
 * @property {() => unknown} answer runs when the measuring is over
 * @property {number} [heldBytes] of the result and the row indices, which the target leaves out
 *
 * @typedef {(context: Context) => Promise<Done>} Run
 *
 * @typedef {object} Job
 * @property {string} title
 * @property {string} input
 * @property {string} expects the key of its answer
 * @property {Run} run
 * @property {"url" | "memory"} [from] a path by default
 * @property {boolean} [isMany] whether it opens many files or groups, which has a target of its own
 */

const INDEX_BYTES = 8;
/** What dropping a list frees of Node 20's heap, for each entry with a short name. */
const ENTRY_BYTES = 270;

/**
 * The count of whole numbers, and a sum that depends on their order, as in make.py.
 * @param {ArrayLike<unknown>} values
 */
function fingerprint(values) {
  let sum = 0;
  for (let at = 0; at < values.length; at++)
    sum += (Number(values[at]) % 65521) * ((at % 1009) + 1);
  return [values.length, sum];
}

/**
 * A column's numbers, or those of its items.
 * @param {Table} table
 * @param {string} column
 */
async function numbersOf(table, column) {
  const values = await table.read(column);
  const flat = values.kind === "ragged" ? values.values : values;
  return /** @type {{ data: Float64Array }} */ (flat).data;
}

/**
 * @param {Table} table
 * @returns {Done}
 */
const chosenRows = (table) => ({
  answer: async () => fingerprint(await table.indices()),
  heldBytes: table.length * INDEX_BYTES,
});

/** @param {Table} table */
async function lastRowOf(table) {
  const [row = {}] = await table.rows(-1);
  const names = Object.keys(row).sort();
  return [names.length, fingerprint(names.map((name) => row[name]))];
}

/** @type {(expression: string) => Run} */
const filter = (expression) => async (context) =>
  chosenRows(await (await context.table()).filter(expression));

/** @type {(column: string) => Run} */
const sort = (column) => async (context) => chosenRows(await (await context.table()).sort(column));

/** @type {(column: string) => Run} */
const group = (column) => async (context) => {
  const table = await context.table();
  const groups = await table.groupBy(column);
  return {
    answer: async () => fingerprint(await groups.sizes()),
    heldBytes: (table.length + groups.length) * INDEX_BYTES,
  };
};

/** @type {(options: import("deckle").SplitOptions) => Run} */
const split = (options) => async (context) => {
  const table = await context.table();
  const sides = await table.split({ seed: 1, ...options });
  const answer = async () => {
    let [count, sum] = [0, 0];
    for (const side of sides) {
      count += side.length;
      for (const row of await side.indices()) sum += row;
    }
    return [count, sum];
  };
  return { answer, heldBytes: table.length * INDEX_BYTES };
};

/** @type {(column: string) => Run} */
const sample = (column) => async (context) => {
  const { length } = await (await context.table()).sampleByLabel(column);
  return { answer: () => length, heldBytes: length * INDEX_BYTES };
};

/** @type {Run} */
async function textStats(context) {
  const { count, distinct, top = [] } = await (await context.table()).stats("text");
  const commonest = top.slice(0, 3).map(({ value, count }) => [value, count]);
  return { answer: () => [count, distinct, commonest] };
}

/** @type {Run} */
async function numberStats(context) {
  const { count, min, max } = await (await context.table()).stats("score");
  return { answer: () => [count, min, max] };
}

/** @type {Run} */
async function discardedCsv(context) {
  let bytes = 0;
  const write = (/** @type {Uint8Array} */ chunk) => {
    bytes += chunk.length;
  };
  await (await context.table()).exportTo(new WritableStream({ write }), { format: "csv" });
  return { answer: () => bytes };
}

/** @type {Run} */
async function exportLargeGroups(context) {
  const reopen = await context.save(await (await context.table()).filter("size > 10"));
  const answer = async () => {
    const table = await reopen();
    return [table.length, fingerprint(await numbersOf(await table.select([-1]), "0"))];
  };
  return { answer };
}

/** @type {Run} */
async function filterLargeGroups(context) {
  const large = await (await context.table()).filter("size > 10");
  return chosenRows(await large.filter("max(`0`[2]) > 0"));
}

/** @type {Run} */
async function filterByList(context) {
  const table = await context.table();
  const ids = Array.from({ length: table.length / 4 }, (_, k) => table.length - 4 * (k + 1));
  await context.phase("filter");
  return chosenRows(await table.filter(`id in [${ids}]`));
}

/** @type {Run} */
async function wideParquet(context) {
  const reopen = await context.save(await context.table(), "parquet");
  return { answer: async () => lastRowOf(await reopen()) };
}

/** @type {Run} */
async function firstOfStream(context) {
  const table = await context.table();
  const ids = await numbersOf(await table.select({ stop: 100 }), "id");
  return { answer: () => [table.length, fingerprint(ids)] };
}

/** @type {Run} */
async function tour({ file, phase, save, table: mainTable }) {
  await phase("list");
  const { length } = await file.list();
  const table = await mainTable();
  const names = table.columns.map(({ name }) => name).sort();
  const halfOfNames = names.reverse().filter((_, at) => at % 2 === 0);
  await phase("extract");
  const half = await table.extract(halfOfNames);
  await phase("rows");
  const [first = {}] = await half.rows(0, 10);
  const reopen = await save(table);
  const firstRow = () => fingerprint(halfOfNames.map((name) => first[name]));
  return { answer: async () => [length, firstRow(), await lastRowOf(await reopen())] };
}

/** @type {Run} */
async function listKeys({ file, phase }) {
  await phase("list");
  const entries = await file.list();
  await phase("read");
  const last = /** @type {{ data: Float64Array }} */ (await file.read(entries.at(-1)?.path));
  return {
    answer: () => [entries.length, Number(last.data[0])],
    heldBytes: entries.length * ENTRY_BYTES,
  };
}

/** @type {Run} */
async function firstOfMatrix(context) {
  const matrix = await (await context.table()).select({ stop: 100 }).read("X");
  const parts = matrix.kind === "sparse" ? [matrix.indices, matrix.data] : [];
  return { answer: () => parts.map(fingerprint) };
}

/** @type {Run} */
async function exportHalfOfMatrix(context) {
  const reopen = await context.save(await (await context.table()).select({ step: 2 }));
  return { answer: async () => fingerprint(await numbersOf(await reopen(), "X")) };
}

/** @type {Run} */
async function exportShuffled(context) {
  const shuffled = await (await context.table()).sort("id");
  const reopen = await context.save(shuffled);
  return {
    answer: async () => fingerprint(await numbersOf(await reopen(), "row")),
    heldBytes: shuffled.length * INDEX_BYTES,
  };
}

/** @type {Run} */
async function exportTwentyAtOnce(context) {
  const table = await context.table();
  const size = table.length / 20;
  const saveOne = async (/** @type {number} */ k) =>
    context.save(await table.select({ start: k * size, stop: (k + 1) * size }), "parquet");
  const saved = await Promise.all(Array.from({ length: 20 }, (_, k) => saveOne(k)));
  const answer = async () => {
    const parts = [];
    for (const reopen of saved) parts.push(Array.from(await numbersOf(await reopen(), "row")));
    return fingerprint(parts.flat());
  };
  return { answer };
}

/** @type {Run} */
async function chain(context) {
  let table = await context.table();
  const steps = table.length / 100;
  for (let step = 0; step < steps; step++) {
    if (step % 100 === 0) await context.phase("select");
    table = await table.select({ start: 1 });
  }
  const reopen = await context.save(table, "parquet");
  return { answer: async () => fingerprint(await numbersOf(await reopen(), "id")) };
}

/** @type {Run} */
async function selectAll(context) {
  const table = await context.table();
  const rows = new Float64Array(table.length);
  for (let at = 0; at < rows.length; at++) {
    if (at % 1e6 === 0) await context.phase("positions");
    rows[at] = (at * 7919) % rows.length;
  }
  await context.phase("select");
  return { ...chosenRows(await table.select(rows)), heldBytes: 2 * rows.byteLength };
}

/** @type {Run} */
async function check({ file, phase }) {
  await phase("check");
  const findings = await file.check({ values: true });
  return { answer: () => findings };
}

/** @type {Run} */
async function readSorted(context) {
  const sorted = await (await context.table()).sort("score");
  await context.phase("read");
  const ids = await numbersOf(sorted, "id");
  return { answer: () => fingerprint(ids), heldBytes: ids.byteLength + ids.length * INDEX_BYTES };
}

/** A thousand rows at even distances, as in make.py. @param {Table} table */
const spreadOver = (table) =>
  table.select({ step: Math.floor(table.length / 1000) }).select({ stop: 1000 });

/** @type {Run} */
async function readSpread(context) {
  const ids = await numbersOf(await spreadOver(await context.table()), "id");
  return { answer: () => fingerprint(ids) };
}

/** @type {Run} */
async function readPictures(context) {
  const table = await context.table();
  const { distinct } = await table.stats("label");
  const rows = await spreadOver(table).rows();
  const bytes = rows.reduce((sum, { image }) => sum + /** @type {Uint8Array} */ (image).length, 0);
  return { answer: () => [table.length, distinct, bytes] };
}

/** @type {Run} */
async function episodeSizes(context) {
  const sizes = await (await context.table()).sizes();
  return { answer: () => fingerprint(sizes) };
}

/** @type {(title: string, input: string, expects: string, run: Run, from?: Job["from"]) => Job} */
const job = (title, input, expects, run, from) => ({ title, input, expects, run, from });

/** @type {(title: string, input: string, expects: string, run: Run) => Job} */
const onFolder = (title, input, expects, run) => ({
  ...job(`open and read 1,000 rows, ${title}`, input, expects, run),
  isMany: true,
});

/** @type {(title: string, expects: string, run: Run) => Job} */
const onParagraphs = (title, expects, run) =>
  job(`${title}, 1,000,000 texts of 600 bytes`, "paragraphs.parquet", expects, run);

/** @type {(title: string, expects: string, run: Run) => Job} */
const onMatrix = (title, expects, run) =>
  job(`${title}, CSC matrix of 20 million entries`, "csc.h5ad", expects, run);

/** @type {(title: string, expects: string, run: Run) => Job} */
const onTenMillion = (title, expects, run) =>
  job(`${title}, 10,000,000 rows`, "ten-million.npz", expects, run);

/** @type {(format: string, suffix: string) => Job} */
const wide = (format, suffix) =>
  job(`list, extract, rows and export, 50,000 columns, ${format}`, `wide.${suffix}`, "tour", tour);

/** @type {(suffix: string) => Job} */
const shuffled = (suffix) =>
  job(
    `shuffled export, 3,000,000 rows of ${suffix}`,
    `labelled${suffix}`,
    "shuffle",
    exportShuffled,
  );

/** @type {Record<string, Job>} */
export const JOBS = {
  "repeated-text": job("to CSV, 100,000 strings of 10 kB", "repeated.parquet", "csv", discardedCsv),
  "sentence-stats": job("stats, 1,000,000 sentences", "sentences.parquet", "stats", textStats),
  "text-stats": onParagraphs("stats", "stats", textStats),
  "text-sort": onParagraphs("sort", "sort", sort("text")),
  "text-group": onParagraphs("groupBy", "group", group("text")),
  "text-split": onParagraphs("split by groups", "split", split({ groups: "text" })),
  "text-sample": onParagraphs("sampleByLabel", "sample", sample("text")),
  "lopsided-export": job(
    "export, 500 groups of 2.4 MB",
    "lopsided.h5",
    "export",
    exportLargeGroups,
  ),
  "lopsided-filter": job(
    "filter, 500 groups of 2.4 MB",
    "lopsided.h5",
    "filter",
    filterLargeGroups,
  ),
  "id-list": job("filter by a list of 250,000 ids", "million.npz", "listed", filterByList),
  "features-to-parquet": job("to Parquet, 15,000 columns", "features.csv", "export", wideParquet),
  "long-list": job(
    "size of a 50-million-item list",
    "long-list.parquet",
    "filter",
    filter("size > 1"),
  ),
  "stream-url": job(
    "first rows by URL, 1,000 Arrow batches",
    "stream.arrows",
    "first",
    firstOfStream,
    "url",
  ),
  "wide-safetensors": wide("safetensors", "safetensors"),
  "wide-npz": wide("npz", "npz"),
  "wide-torch": wide("torch", "pt"),
  "wide-pickle": wide("pickle", "pkl"),
  "wide-hdf5": wide("HDF5", "h5"),
  "wide-csv": wide("CSV", "csv"),
  "wide-jsonl": wide("JSON Lines", "jsonl"),
  "wide-parquet": wide("Parquet", "parquet"),
  "many-pages": job(
    "to Parquet, 200 columns of 250,000 rows of Feather",
    "pages.feather",
    "export",
    wideParquet,
  ),
  "tall-chunks": job(
    "filter, 1,000,000 rows of 300 floats in chunks of one column",
    "tall.h5",
    "filter",
    filter("sum(X) > 20"),
  ),
  "json-keys": job("list, a JSON object of 300,000 keys", "keys.json", "keys", listKeys),
  "csc-first": onMatrix("first rows", "first", firstOfMatrix),
  "csc-filter": onMatrix("filter", "filter", filter("sum(X) > 1000")),
  "csc-export": onMatrix("export of half", "export", exportHalfOfMatrix),
  "shuffled-csv": shuffled(".csv.gz"),
  "shuffled-parquet": shuffled(".parquet"),
  "twenty-exports": job("20 Parquet exports at once", "labelled.csv", "twenty", exportTwentyAtOnce),
  chain: job("export after 10,000 chained steps", "million.npz", "chain", chain),
  "filter-memory": job(
    "filter, 1,000,000 rows in memory",
    "million.npz",
    "filter",
    filter("score > 0.5 and label < 30"),
    "memory",
  ),
  "filter-dense": job(
    "filter, 5,000,000 rows of 16 floats",
    "dense.npy",
    "filter",
    filter("values[3] > 1"),
  ),
  "long-sort": onTenMillion("sort", "sort", sort("score")),
  "long-restore": onTenMillion("sort and read", "restore", readSorted),
  "long-group": onTenMillion("groupBy", "group", group("label")),
  "long-split": onTenMillion("stratified split", "split", split({ stratify: "label" })),
  "long-sample": onTenMillion("sampleByLabel", "sample", sample("label")),
  "long-stats": onTenMillion("stats", "stats", numberStats),
  "long-select": onTenMillion("select", "select", selectAll),
  "long-check": onTenMillion("check", "check", check),
  episodes: {
    ...job("open and count the steps of 10,000 episodes", "episodes.h5", "sizes", episodeSizes),
    isMany: true,
  },
  "folder-large": onFolder(
    "200 Parquet shards of 1,000,000 rows",
    "large-shards",
    "spread",
    readSpread,
  ),
  "folder-filter": job(
    "filter by a range of ids, 200 Parquet shards of 1,000,000 rows",
    "large-shards",
    "filter",
    filter("id >= 500 and id < 1500"),
  ),
  "folder-many": onFolder("10,000 Parquet shards", "small-shards", "spread", readSpread),
  "folder-pictures": onFolder(
    "100,000 pictures in class folders",
    "pictures",
    "pictures",
    readPictures,
  ),
};
