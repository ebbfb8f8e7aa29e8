import type { Column } from "deckle";
import { Tag } from "lucide-preact";
import { useState } from "preact/hooks";
import { withMeaning } from "../state/steps";
import { useStore } from "../state/store";
import { Button, onSubmit } from "../ui/controls";
import { MeaningFields } from "../ui/MeaningFields";
import { Popover } from "../ui/Popover";

function MeaningForm({ column, close }: { column: Column; close(): void }) {
  const { changeSteps } = useStore();
  const [meaning, setMeaning] = useState(column.meaning);
  async function apply(): Promise<void> {
    if (await changeSteps((steps) => withMeaning(steps, column.name, meaning))) close();
  }
  return (
    <form class="step-editor" aria-label={`Meaning of ${column.name}`} onSubmit={onSubmit(apply)}>
      <MeaningFields meaning={meaning} onChange={setMeaning} />
      <div class="actions">
        <Button type="submit" look="primary">
          Apply
        </Button>
      </div>
    </form>
  );
}

/** Sets what a column's values stand for, or takes that away. */
export function MeaningButton({ column }: { column: Column }) {
  return (
    <Popover icon={Tag} text="Meaning">
      {(close) => <MeaningForm key={column.name} column={column} close={close} />}
    </Popover>
  );
}
