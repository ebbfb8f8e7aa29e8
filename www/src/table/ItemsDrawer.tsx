import type { Column, Table } from "deckle";
import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { PlainGrid } from "../grid/PlainGrid";
import { useStore } from "../state/store";
import { borrowRow } from "../state/tables";
import { plural } from "../text/format";
import { Button, Select } from "../ui/controls";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";

/** Layouts whose ragged columns share one set of pointers, and so one table of items. */
const SHARING = ["ragged", "humandata", "declared", "groups"];

/** A sparse row's items are its stored entries. */
export const hasItems = ({ kind }: Column) => kind === "ragged" || kind === "sparse";

function ItemGrid({ items }: { items: Table }) {
  useEffect(() => () => void items.close(), [items]);
  return <PlainGrid label="Items" table={items} />;
}

/** One row's items, as a grid of their own. */
export function ItemsDrawer({ table, row }: { table: Table; row: number }) {
  const { openRow } = useStore();
  const ragged = table.columns.filter(hasItems).map(({ name }) => name);
  const [column, setColumn] = useState(table.mainColumn ?? ragged[0] ?? "");
  const result = useAsync(
    (call) =>
      borrowRow(table, row, call, async (one, number) => ({
        number,
        items: await one.items(column, { labels: true, ...call }),
      })),
    [table, row, column],
  );
  const { number, items } = result.value ?? {};
  const hasChoice = ragged.length > 1 && !SHARING.includes(table.layout);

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
