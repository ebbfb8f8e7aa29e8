import type { CallOptions, Stats, Table } from "deckle";
import { opened } from "../state/session";
import { whenIdle } from "../state/tasks";

/** Larger columns are scanned only when asked, since that costs minutes or downloads. */
const UNASKED_ROWS = { local: 20_000_000, remote: 10_000 };

const known = new WeakMap<Table, Map<string, Stats>>();
let queue: Promise<unknown> = Promise.resolve();

export const scansUnasked = (table: Table) =>
  table.length <= UNASKED_ROWS[opened.value?.source.remote ? "remote" : "local"];

/** A column's statistics, computed once for each table. */
export async function statsOf(table: Table, column: string, call: CallOptions): Promise<Stats> {
  const columns = known.get(table) ?? new Map<string, Stats>();
  known.set(table, columns);
  const stats = columns.get(column) ?? (await table.stats(column, call));
  columns.set(column, stats);
  return stats;
}

/** The same, one column at a time, so that a row of headers leaves room for the grid's reads. */
export async function statsInTurn(table: Table, column: string, call: CallOptions): Promise<Stats> {
  const ready = known.get(table)?.get(column);
  if (ready) return ready;
  const turn = queue.then(whenIdle).then(() => {
    call.signal?.throwIfAborted();
    return statsOf(table, column, call);
  });
  queue = turn.catch(() => undefined);
  return turn;
}
