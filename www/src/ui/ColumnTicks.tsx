import type { Column } from "deckle";
import { useState } from "preact/hooks";
import { ColumnBoxes, ColumnSearch, matching } from "./column-search";

interface Props {
  legend: string;
  columns: readonly Column[];
  /** The names that are ticked. */
  value: readonly string[];
  onChange(names: string[]): void;
}

/** A choice of some columns, which it gives in the table's order. */
export function ColumnTicks({ legend, columns, value, onChange }: Props) {
  const [query, setQuery] = useState("");
  const ticked = new Set(value);
  const matches = matching(columns, query);

  function tick(some: readonly Column[], isTicked: boolean): void {
    for (const { name } of some) ticked[isTicked ? "add" : "delete"](name);
    onChange(columns.map(({ name }) => name).filter((name) => ticked.has(name)));
  }

  return (
    <div class="menu">
      <ColumnSearch matches={matches} onTick={tick} query={query} onQuery={setQuery} />
      <fieldset class="menu">
        <legend>{legend}</legend>
        <ColumnBoxes matches={matches} onTick={tick} isTicked={(name) => ticked.has(name)} />
      </fieldset>
    </div>
  );
}
