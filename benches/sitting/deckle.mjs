// The questions, answered by deckle through its public API.
import { open, ready } from "deckle";
import { partsOf } from "../deckle.mjs";
import { byColumn, byLabel, sit, statistics } from "./sit.mjs";

/** @import { DeckleFile, Table } from "deckle" */
/** @import { Reply, Session, Task } from "./sit.mjs" */

export const prepare = ready;

/**
 * @param {File | string} input
 * @param {Task} task
 */
export function run(input, task) {
  return sit(async () => {
    const file = await open(input);
    const table = await file.table();
    /** @type {number[]} */
    let half = [];
    return {
      answers: {
        ...aboutSentences(table),
        ...aboutPictures(file),
        dense: (above) => rowNumbers(table.filter(`values[3] > ${above}`)),
        async gene(name) {
          const values = await table.read(name);
          return () => ({ parts: partsOf(values) });
        },
        async scan() {
          const { count, min, max, mean, std } = await table.stats(String(task.scanned));
          return () => ({ figures: [count, min, max, mean, std].map(Number) });
        },
        async half() {
          await table.select(half).exportTo(task.output);
          return () => ({ parts: [] });
        },
      },
      before(question) {
        if (question === "half") half = randomHalf(table.length);
      },
      close: () => file.close(),
    };
  }, task);
}

/**
 * @param {Table} table
 * @returns {Session["answers"]}
 */
function aboutSentences(table) {
  const from = async (/** @type {number} */ start) => (start ? table.select({ start }) : table);
  return {
    filter: ({ above, below }) =>
      rowNumbers(table.filter(`score > ${above} and length < ${below}`)),
    label: (label) => rowNumbers(table.filter(`label == '${label}'`)),
    search: (word) => rowNumbers(table.filter(`contains(sentence, '${word}')`)),
    sort: async (start) => rowNumbers((await from(start)).sort("score")),
    duplicates: async (start) => rowNumbers((await from(start)).duplicates("sentence")),
    copies: () => rowNumbers(table.duplicates()),
    parquet: (below) => exported(table, below, "parquet"),
    csv: (below) => exported(table, below, "csv"),
    async group(start) {
      const groups = await (await from(start)).groupBy("label");
      const columns = [await groups.read("label"), await groups.read("id")];
      return () => ({ parts: columns.flatMap(partsOf) });
    },
    async aggregate(start) {
      const figures = { count: "count()", longest: "max(length)", mean: "mean(score)" };
      const rows = await (await from(start)).aggregate("label", figures).rows();
      return () => byLabel(rows);
    },
    async stats(start) {
      const rows = await from(start);
      /** @type {import("deckle").Stats[]} */
      const all = [];
      for (const { name } of rows.columns) all.push(await rows.stats(name));
      return () => statistics(all.map(figuresOf));
    },
    async scroll(/** @type {number[]} */ starts) {
      /** @type {Awaited<ReturnType<Table["rows"]>>} */
      const rows = [];
      for (const start of starts) rows.push(...(await table.rows(start, start + 100)));
      return () => byColumn(rows);
    },
  };
}

/**
 * @param {DeckleFile} file
 * @returns {Session["answers"]}
 */
function aboutPictures(file) {
  return {
    async audit() {
      const findings = await file.audit({ label: "y" });
      const rows = await Promise.all(findings.map((finding) => finding.rows.indices()));
      return () => ({ parts: [findings.map(({ code }) => code), ...rows] });
    },
    async batches() {
      let pictures = 0;
      for (const path of ["/train", "/test"]) {
        for await (const { x } of (await file.table(path)).batches({ size: 1024 })) {
          pictures += Number(x?.shape[0]);
        }
      }
      return () => ({ parts: [[pictures]] });
    },
  };
}

/**
 * @param {import("deckle").PendingTable} table
 * @returns {Promise<Reply>}
 */
async function rowNumbers(table) {
  const indices = await table.indices();
  return () => ({ parts: [indices] });
}

/**
 * @param {Table} table
 * @param {number} below
 * @param {"csv" | "parquet"} format
 * @returns {Promise<Reply>}
 */
async function exported(table, below, format) {
  const blob = await table.filter(`score < ${below}`).export({ format });
  return async () => {
    const file = await open(await blob.arrayBuffer(), { name: `export.${format}` });
    const written = await file.table();
    const columns = await Promise.all(written.columns.map(({ name }) => written.read(name)));
    await file.close();
    return { parts: columns.flatMap(partsOf) };
  };
}

/** @param {import("deckle").Stats} stats */
function figuresOf(stats) {
  const { count, min, max, mean, std } = stats.lengths ?? stats;
  return { count, min, max, mean, std, distinct: stats.lengths && (stats.distinct ?? Infinity) };
}

/**
 * The rows that a hash of their numbers keeps, as in sitting/exports.py.
 * @param {number} length
 */
function randomHalf(length) {
  const rows = [];
  for (let row = 0; row < length; row++) {
    const mixed = Math.imul(row, 0x9e3779b1);
    if (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca77) >= 0) rows.push(row);
  }
  return rows;
}
