import type { CallOptions, Table } from "deckle";
import type { ComponentChildren } from "preact";
import { useStore } from "../state/store";
import { borrowRow } from "../state/tables";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";
import { RowButtons } from "./RowButtons";

/** What a picture of one row is given beside that row. */
export interface RowProps {
  /** False while it is still the row before. */
  isCurrent: boolean;
  tools: ComponentChildren;
}

/** Reads the cursor's row whenever that or an input changes, and keeps the last one meanwhile. */
export function CursorRow<T>({
  table,
  read,
  inputs,
  children,
}: {
  table: Table;
  read(one: Table, number: number, call: CallOptions): Promise<T>;
  inputs: readonly unknown[];
  children(value: T, props: RowProps): ComponentChildren;
}) {
  const { row } = useStore().cursor.value;
  const result = useAsync(
    (call) => borrowRow(table, row, call, (one, number) => read(one, number, call)),
    [table, row, ...inputs],
  );
  const props = { isCurrent: !result.pending, tools: <RowButtons rows={table.length} /> };
  return (
    <Await result={result} keep>
      {(value) => children(value, props)}
    </Await>
  );
}
