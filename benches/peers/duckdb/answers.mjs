// The questions about sentences, in SQL.
import { byColumn, byLabel, statistics } from "../../sitting/sit.mjs";
import { scanOf } from "./scans.mjs";

const COLUMNS = ["id", "sentence", "label", "score", "length"];
const TEXT = new Set(["sentence", "label"]);
const FIGURES = { count: "count", min: "min", max: "max", mean: "avg", std: "stddev_pop" };

const from = (start) => (start ? `(FROM t WHERE id >= ${start})` : "t");

/** Rows as plain objects. This is faster than Arrow's own rows, which are proxies. */
function objects(table) {
  const columns = table.schema.fields.map(({ name }) => [name, table.getChild(name).toArray()]);
  return Array.from({ length: table.numRows }, (_, k) => {
    const row = {};
    for (const [name, values] of columns) row[name] = values[k];
    return row;
  });
}

/** `current` gives the database that is to answer. */
export function answersOf(current) {
  const query = (sql) => current().query(sql);
  const rowNumbers = async (sql) => {
    const rows = query(sql).getChildAt(0).toArray();
    return () => ({ parts: [rows] });
  };
  const where = (test) => rowNumbers(`SELECT id FROM t WHERE ${test}`);
  // A join with the few keys that repeat spares the sort that a window over all rows needs.
  const equalRows = (rows, keys) =>
    rowNumbers(`SELECT id FROM ${rows} JOIN (
        SELECT ${keys}, min(id) AS earliest FROM ${rows} GROUP BY ${keys} HAVING count(*) > 1
      ) USING (${keys}) ORDER BY earliest, id`);
  const exported = (format, options) => async (below) => {
    const database = current();
    const bytes = database.export(`FROM t WHERE score < ${below}`, `${format}, ${options}`);
    return () => {
      const written = database.query(scanOf(database.register(bytes), format, { hasId: true }));
      return { parts: COLUMNS.map((name) => written.getChild(name).toArray()) };
    };
  };

  return {
    filter: ({ above, below }) => where(`score > ${above} AND length < ${below}`),
    label: (label) => where(`label = '${label}'`),
    search: (word) => where(`contains(sentence, '${word}')`),
    sort: (start) => rowNumbers(`SELECT id FROM ${from(start)} ORDER BY score, id`),
    duplicates: (start) => equalRows(from(start), "sentence"),
    copies: () => equalRows("t", COLUMNS.slice(1).join()),
    parquet: exported("parquet", "CODEC snappy"),
    csv: exported("csv", "HEADER"),
    async group(start) {
      const groups = query(`SELECT label, list(id) AS ids FROM ${from(start)} GROUP BY label`);
      return () => inOrderOfAppearance(objects(groups));
    },
    async aggregate(start) {
      const figures = "count(*) AS count, max(length) AS longest, avg(score) AS mean";
      const rows = objects(query(`SELECT label, ${figures} FROM ${from(start)} GROUP BY label`));
      return () => byLabel(rows);
    },
    async stats(start) {
      const [row] = objects(query(`SELECT ${COLUMNS.map(figuresOf)} FROM ${from(start)}`));
      return () => statistics(COLUMNS.map((name) => row[name].toJSON()));
    },
    async scroll(starts) {
      // A range of ids lets it skip row groups, where OFFSET would read through them.
      const page = (start) => `FROM t WHERE id BETWEEN ${start} AND ${start + 99} LIMIT 100`;
      const rows = starts.flatMap((start) => objects(query(page(start))));
      return () => byColumn(rows);
    },
  };
}

function figuresOf(name) {
  const values = TEXT.has(name) ? `length(${name})` : name;
  const figures = Object.entries(FIGURES).map(([key, call]) => `'${key}': ${call}(${values})`);
  if (TEXT.has(name)) figures.push(`'distinct': count(DISTINCT ${name})`);
  return `{${figures}} AS ${name}`;
}

function inOrderOfAppearance(groups) {
  const sorted = groups
    .map(({ label, ids }) => ({ label, ids: Array.from(ids.toArray(), Number) }))
    .sort((a, b) => a.ids[0] - b.ids[0]);
  const pointers = [0];
  for (const { ids } of sorted) pointers.push(pointers.at(-1) + ids.length);
  return { parts: [sorted.map(({ label }) => label), pointers, sorted.flatMap(({ ids }) => ids)] };
}
