import type { Table } from "deckle";
import { useState } from "preact/hooks";
import { useStore } from "../state/store";
import { ColumnBoxes, ColumnSearch, matching } from "../ui/column-search";
import { LabelPicker, labelledColumns } from "./LabelPicker";

export function ColumnPicker({ table, close }: { table: Table; close(): void }) {
  const { shown, display, setDisplay } = useStore();
  const [query, setQuery] = useState("");
  const hidden = new Set(display.value.hidden);
  const hasLabels = labelledColumns(table).length > 0;
  const matches = matching(table.columns, query);

  function setShown(columns: readonly { name: string }[], isShown: boolean): void {
    for (const { name } of columns) hidden[isShown ? "delete" : "add"](name);
    setDisplay({ hidden: [...hidden] });
  }

  return (
    <div class="menu">
      <ColumnSearch
        matches={matches}
        onTick={setShown}
        placeholder={hasLabels ? "Column or label" : undefined}
        query={query}
        onQuery={setQuery}
      />
      <div class={hasLabels ? "menu above-labels" : "menu"}>
        <ColumnBoxes matches={matches} onTick={setShown} isTicked={(name) => !hidden.has(name)} />
      </div>
      {shown.value && <LabelPicker shown={shown.value} query={query} close={close} />}
    </div>
  );
}
