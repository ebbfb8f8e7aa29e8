// A sitting in DuckDB-wasm. The view `t` has the file's rows, with their numbers as `id`.
import { sit } from "../../sitting/sit.mjs";
import { answersOf } from "./answers.mjs";
import { databaseOf, NEWEST, WITH_PARQUET } from "./database.mjs";
import { scanOf } from "./scans.mjs";

export const run = (input, task) => sit(() => open(input, task), task);

/**
 * Whatever reads or writes Parquet is done by the release that can. The other release gets its copy
 * of the table untimed, so that the two cost what one release with its extension would.
 */
async function open(input, { file, strategy }) {
  const format = file.split(".").at(-1);
  const [way, release = format === "parquet" ? WITH_PARQUET : NEWEST] = strategy.split("-");
  const hasId = file.startsWith("sentences");
  const databaseFor = (subject) => databaseOf(subject === "parquet" ? WITH_PARQUET : release);
  const first = await databaseFor(format);
  // A File that is queried again and again is faster in memory.
  const isHeld = way === "file" && typeof input !== "string";
  const source = isHeld ? new Uint8Array(await input.arrayBuffer()) : input;

  const attached = new Set();
  const attach = (database) => {
    if (attached.has(database)) return;
    attached.add(database);
    const scan = (isNumbered) => scanOf(database.register(source), format, { hasId, isNumbered });
    if (way === "file") return database.query(`CREATE VIEW t AS ${scan(true)}`);
    if (database === first) database.query(`CREATE TABLE loaded AS ${scan(false)}`);
    else first.copy("loaded", database);
    database.query(`CREATE VIEW t AS SELECT ${hasId ? "" : "rowid AS id,"} * FROM loaded`);
  };
  attach(first);

  let current = first;
  return {
    answers: answersOf(() => current),
    async before(question) {
      current = await databaseFor(question);
      attach(current);
    },
    close() {
      for (const database of attached) database.query("DROP VIEW t; DROP TABLE IF EXISTS loaded");
    },
  };
}
