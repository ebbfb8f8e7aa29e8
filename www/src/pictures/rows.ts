/** The rows that pictures draw. */
import type { CallOptions, Table } from "deckle";
import { borrow, goesByPosition } from "../state/tables";

/** The numbers that the grid shows for the rows at these positions. */
export async function numbersAt(table: Table, positions: readonly number[], call: CallOptions) {
  if (goesByPosition(table)) return Float64Array.from(positions);
  return borrow(table.select(positions, call), (rows) => rows.indices(call));
}

/** About `most` positions spread evenly over `length`, with the first and the last. */
export function spread(length: number, most: number): number[] {
  const count = Math.min(length, Math.max(2, Math.floor(most)));
  return Array.from({ length: count }, (_, k) => Math.round((k * (length - 1)) / (count - 1 || 1)));
}
