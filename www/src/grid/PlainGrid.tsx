import { useSignal } from "@preact/signals";
import type { Table } from "deckle";
import { useEffect, useMemo } from "preact/hooks";
import { Lanes } from "../state/lanes";
import type { Run } from "../state/rows";
import { Grid } from "./Grid";

/** A grid with a cursor of its own, which starts in `column`, and with no steps or distributions. */
export function PlainGrid({
  label,
  table,
  column,
}: {
  label: string;
  table: Table;
  column?: string;
}) {
  const lanes = useMemo(() => new Lanes(table), [table]);
  const cursor = useSignal({ row: 0, lane: 0 });
  const marked = useSignal<readonly Run[]>([]);
  // The grid scrolls to the cursor when that moves, once it knows its size.
  useEffect(() => {
    if (column !== undefined) cursor.value = { row: 0, lane: lanes.find(column)?.lane ?? 0 };
  }, [lanes, column]);
  return <Grid label={label} table={table} lanes={lanes} cursor={cursor} marked={marked} />;
}
