import { useSignal } from "@preact/signals";
import type { Table } from "deckle";
import { X } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { readRowNumbers } from "../grid/cells";
import { Grid } from "../grid/Grid";
import { Lanes } from "../grid/lanes";
import type { Run } from "../state/rows";
import { openRow } from "../state/session";
import { borrow } from "../state/tasks";
import { plural } from "../text/format";
import { Button, Select } from "../ui/controls";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";

function ItemGrid({ items }: { items: Table }) {
  const lanes = useMemo(() => new Lanes(items), [items]);
  const cursor = useSignal({ row: 0, lane: 0 });
  const marked = useSignal<readonly Run[]>([]);
  useEffect(() => () => void items.close(), [items]);
  return <Grid label="Items" table={items} lanes={lanes} cursor={cursor} marked={marked} />;
}

/** One row's items, as a grid of their own. */
export function ItemsDrawer({ table, row }: { table: Table; row: number }) {
  const ragged = table.columns.filter(({ items }) => items).map(({ name }) => name);
  const [column, setColumn] = useState(table.mainColumn ?? ragged[0] ?? "");
  const result = useAsync(
    (call) =>
      borrow(table.select(row, call), async (one) => {
        const [number] = await readRowNumbers(one, row, call);
        return { number, items: await one.items(column, call) };
      }),
    [table, row, column],
  );
  const { number, items } = result.value ?? {};
  // Elsewhere every ragged column shares one set of pointers, and so one table of items.
  const hasChoice = ragged.length > 1 && ["superpoint", "records"].includes(table.layout);

  return (
    <section class="drawer" aria-label="Open row">
      <div class="drawer-head">
        <h2>{items && `Row ${number}: ${plural(items.length, "item")}`}</h2>
        {hasChoice && <Select label="of" value={column} options={ragged} onChange={setColumn} />}
        <span class="spacer" />
        <Button
          icon={X}
          label="Close the row"
          onClick={() => {
            openRow.value = null;
          }}
        />
      </div>
      <Await result={result}>{({ items }) => <ItemGrid key={items} items={items} />}</Await>
    </section>
  );
}
