// The clock of a sitting, as it runs beside a reader. sitting/floor.py has the same for Python.

/** @import { Finished, Result } from "../answers.mjs" */
/** @import { Ask, Name } from "./questions.mjs" */

/**
 * @typedef {object} Task
 * @property {string} file
 * @property {string} path
 * @property {Ask[]} asks
 * @property {string} output the path for an export that is written to disk
 * @property {string} [scanned] the column that a scan reads
 * @property {string} [strategy] the way in which DuckDB-wasm is used
 * @property {number} [timeToBeatMs] past which the sitting is given up, since another way is faster
 *
 * @typedef {() => Result | Promise<Result>} Reply puts an answer in the common form, untimed
 *
 * @typedef {object} Session an open file
 * @property {Partial<Record<Name, (literal: any) => Promise<Reply>>>} answers
 * @property {(question: Name) => unknown} [before] does untimed what is no part of a question
 * @property {() => unknown} close
 *
 * @typedef {{ wallMs: number, openMs: number, askMs: number[] }} Times
 */

/**
 * Opens a file and asks each question. The answers are looked at only when all have been given.
 * @param {() => Promise<Session>} open
 * @param {Task} task
 * @returns {Promise<Finished & { times: Times }>}
 */
export async function sit(open, { asks, timeToBeatMs = Infinity }) {
  let wallMs = 0;
  /** @type {number[]} */
  const laps = [];
  /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
  const timed = async (work) => {
    const started = performance.now();
    const value = await work();
    laps.push(performance.now() - started);
    wallMs += Number(laps.at(-1));
    return value;
  };

  const session = await timed(open);
  /** @type {Reply[]} */
  const replies = [];
  for (const { question, literal } of asks) {
    if (wallMs > timeToBeatMs) break;
    const answer = session.answers[question];
    if (!answer) throw new Error(`this reader has no answer to "${question}"`);
    await session.before?.(question);
    replies.push(await timed(() => answer(literal)));
  }
  await session.close();

  const [openMs = 0, ...askMs] = laps;
  const given = wallMs > timeToBeatMs ? [] : replies;
  const result = () => Promise.all(given.map((reply) => reply()));
  return { result, times: { wallMs, openMs, askMs } };
}

/**
 * Statistics in the common form. Text is told by its lengths, and by the number of its values.
 * @param {Record<string, number | bigint | null | undefined>[]} columns
 * @returns {Result}
 */
export function statistics(columns) {
  // deckle stops counting different values here.
  const counted = (/** @type {unknown} */ distinct) => Math.min(Number(distinct), 2 ** 20);
  return {
    parts: columns.map(({ count, min, max, distinct = 0 }) =>
      [count, min, max, counted(distinct)].map(Number),
    ),
    near: columns.flatMap(({ mean, std }) => [mean, std].map(Number)),
  };
}

/**
 * Rows of plain objects in the common form.
 * @param {Record<string, any>[]} rows
 * @returns {Result}
 */
export function byColumn(rows) {
  return { parts: Object.keys(rows[0] ?? {}).map((name) => rows.map((row) => row[name])) };
}

/**
 * An aggregate's rows in the common form, which is in the order of their labels.
 * @param {Record<string, any>[]} rows
 * @returns {Result}
 */
export function byLabel(rows) {
  const sorted = rows.toSorted((a, b) => (a.label < b.label ? -1 : 1));
  const exact = sorted.map(({ label, count, longest }) => ({ label, count, longest }));
  return { ...byColumn(exact), near: sorted.map(({ mean }) => mean) };
}
