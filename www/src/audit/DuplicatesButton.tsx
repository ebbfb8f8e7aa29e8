import type { Table } from "deckle";
import { CopyMinus } from "lucide-preact";
import { useState } from "preact/hooks";
import { useStore } from "../state/store";
import { ColumnTicks } from "../ui/ColumnTicks";
import { Button } from "../ui/controls";
import { Popover } from "../ui/Popover";

function DuplicatesForm({ table, close }: { table: Table; close(): void }) {
  const { shown, changeSteps } = useStore();
  const last = shown.value?.view.steps.at(-1);
  // Whoever is looking at the duplicates means to remove them from the rows before that step.
  const looking = last?.op === "duplicates" ? last : undefined;
  const all = table.columns.map(({ name }) => name);
  const [names, setNames] = useState(looking?.columns ?? all);

  async function take(op: "distinct" | "duplicates"): Promise<void> {
    const step = names.length < all.length ? { op, columns: names } : { op };
    close();
    await changeSteps((steps) => [...(looking ? steps.slice(0, -1) : steps), step]);
  }

  return (
    <div class="step-editor">
      <ColumnTicks
        legend="Rows that are equal in"
        columns={table.columns}
        value={names}
        onChange={setNames}
      />
      <div class="actions">
        <Button disabled={!names.length} onClick={() => take("duplicates")}>
          Show duplicates
        </Button>
        <Button look="primary" disabled={!names.length} onClick={() => take("distinct")}>
          Remove duplicates
        </Button>
      </div>
    </div>
  );
}

/** Shows the rows that have an equal, or keeps the first of each set. */
export function DuplicatesButton({ table }: { table: Table }) {
  return (
    <Popover icon={CopyMinus} text="Duplicates" look="quiet">
      {(close) => <DuplicatesForm table={table} close={close} />}
    </Popover>
  );
}
