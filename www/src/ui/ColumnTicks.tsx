import type { Column } from "deckle";
import { useState } from "preact/hooks";
import { formatType } from "../text/dtypes";
import { formatCount } from "../text/format";
import { Button, Checkbox } from "./controls";

const MOST_LISTED = 300;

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
  const matches = columns.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));

  function tick(some: readonly Column[], isTicked: boolean): void {
    for (const { name } of some) ticked[isTicked ? "add" : "delete"](name);
    onChange(columns.map(({ name }) => name).filter((name) => ticked.has(name)));
  }

  return (
    <div class="menu">
      <div class="row tight">
        <input
          aria-label="Find a column"
          placeholder="Find a column"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <Button look="quiet" onClick={() => tick(matches, true)}>
          All
        </Button>
        <Button look="quiet" onClick={() => tick(matches, false)}>
          None
        </Button>
      </div>
      <fieldset class="menu">
        <legend>{legend}</legend>
        {matches.slice(0, MOST_LISTED).map((column) => (
          <Checkbox
            key={column.name}
            label={column.name}
            value={ticked.has(column.name)}
            onChange={(isTicked) => tick([column], isTicked)}
          >
            <span class="muted">{formatType(column)}</span>
          </Checkbox>
        ))}
        {matches.length > MOST_LISTED && (
          <p class="muted">Type to find the other {formatCount(matches.length - MOST_LISTED)}.</p>
        )}
      </fieldset>
    </div>
  );
}
