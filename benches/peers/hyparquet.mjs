import { parquetScan } from "hyparquet";
import { figuresOf, groupRows } from "./kernels.mjs";

export async function run(input, { job, rows, read, stats, columns, group }) {
  const names = { stats: [stats], columns, group: [group] }[job] ?? read;
  const file = { byteLength: input.size, slice: (from, to) => input.slice(from, to).arrayBuffer() };
  const limit = job === "first" ? { rowEnd: rows.length } : {};
  const scan = await parquetScan({ file, columns: names, ...limit });
  const chunksOf = (column) =>
    Promise.all(scan.ranges.map((range) => scan.readColumn({ column, ...range })));

  if (job === "stats") {
    const figures = figuresOf(await chunksOf(stats));
    return { result: () => figures };
  }
  if (job === "group") {
    const parts = groupRows(await chunksOf(group));
    return { result: () => ({ parts }) };
  }
  if (job === "columns" || job === "first") {
    const chunks = await Promise.all(names.map(chunksOf));
    return { result: () => ({ parts: chunks.map((list) => list.flatMap((part) => [...part])) }) };
  }
  const parts = await select(scan, names, rows);
  return { result: () => ({ parts }) };
}

/** One row group at a time, so that only one is held decoded. */
async function select(scan, names, rows) {
  const parts = names.map(() => new Array(rows.length));
  const groupSize = scan.ranges[0].rowEnd;
  const wanted = scan.ranges.map(() => []);
  for (let k = 0; k < rows.length; k++) wanted[Math.floor(rows[k] / groupSize)].push(k);
  for (const [group, range] of scan.ranges.entries()) {
    const columns = await Promise.all(names.map((column) => scan.readColumn({ column, ...range })));
    for (const [j, values] of columns.entries()) {
      for (const k of wanted[group]) parts[j][k] = values[rows[k] - range.rowStart];
    }
  }
  return parts;
}
