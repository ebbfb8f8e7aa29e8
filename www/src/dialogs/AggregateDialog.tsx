import type { Table } from "deckle";
import { useState } from "preact/hooks";
import { keyLanes, looksLikeLabel } from "../state/labels";
import { useStore } from "../state/store";
import { plural } from "../text/format";
import { type Aggregate, AggregateFields } from "../ui/AggregateFields";
import { Button, onSubmit } from "../ui/controls";
import { Dialog } from "../ui/Dialog";

/** The count of each value of the likeliest label. */
function firstStep(table: Table): Aggregate {
  const label = keyLanes(table).find((lane) => !lane.band.column.items && looksLikeLabel(lane));
  return { op: "aggregate", by: label ? [label.name] : [], columns: { count: "count()" } };
}

/** Makes a row of figures for each key, and opens their chart. */
export function AggregateDialog({ table }: { table: Table }) {
  const { addSteps, setDisplay } = useStore();
  const [step, setStep] = useState(() => firstStep(table));
  async function apply(): Promise<void> {
    if (await addSteps(step)) setDisplay({ panel: "picture", picture: undefined });
  }
  return (
    <Dialog title={`Aggregate ${plural(table.length, "row")}`}>
      <form onSubmit={onSubmit(apply)}>
        <AggregateFields step={step} table={table} onChange={setStep} />
        <div class="actions">
          <Button type="submit" look="primary">
            Show the table and its chart
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
