import { Redo2, Undo2 } from "lucide-preact";
import type { Shown } from "../state/chain";
import { useStore } from "../state/store";
import { formatPath, samePath } from "../text/names";
import { Button } from "../ui/controls";
import { Chips } from "./Chips";
import { Counts } from "./Counts";

/** Undo and Redo, and the steps with what they leave. `hint` stands in while there are none. */
export function Trail({ view, chain, table, hint }: Shown & { hint: string }) {
  const { earlierPlace, laterPlace, undo, redo } = useStore();
  return (
    <>
      <div class="segments">
        <Button icon={Undo2} label="Undo" disabled={!earlierPlace.value} onClick={undo} />
        <Button icon={Redo2} label="Redo" disabled={!laterPlace.value} onClick={redo} />
      </div>
      <div class="steps">
        {view.steps.length ? (
          <Chips view={view} chain={chain} />
        ) : (
          <span class="muted clip">{hint}</span>
        )}
        {view.steps.length > 0 && (
          <span class="muted" role="status">
            <Counts table={table} />
            {!samePath(view.path, table.path) && ` in ${formatPath(table.path)}`}
          </span>
        )}
      </div>
    </>
  );
}
