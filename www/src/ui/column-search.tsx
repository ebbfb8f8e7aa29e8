/** The parts of a list of columns that is searched and ticked. */
import type { Column } from "deckle";
import { formatType } from "../text/dtypes";
import { formatCount } from "../text/format";
import { Button, Checkbox } from "./controls";

const MOST_LISTED = 300;

export const matching = (columns: readonly Column[], query: string) =>
  columns.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));

interface Matches {
  matches: readonly Column[];
  onTick(columns: readonly Column[], isTicked: boolean): void;
}

interface SearchProps extends Matches {
  placeholder?: string;
  query: string;
  onQuery(query: string): void;
}

export function ColumnSearch({ matches, onTick, placeholder, query, onQuery }: SearchProps) {
  return (
    <div class="row tight">
      <input
        aria-label="Find a column"
        placeholder={placeholder ?? "Find a column"}
        value={query}
        onInput={(event) => onQuery(event.currentTarget.value)}
      />
      <Button look="quiet" onClick={() => onTick(matches, true)}>
        All
      </Button>
      <Button look="quiet" onClick={() => onTick(matches, false)}>
        None
      </Button>
    </div>
  );
}

interface BoxesProps extends Matches {
  isTicked(name: string): boolean;
}

export function ColumnBoxes({ matches, onTick, isTicked }: BoxesProps) {
  return (
    <>
      {matches.slice(0, MOST_LISTED).map((column) => (
        <Checkbox
          key={column.name}
          label={column.name}
          value={isTicked(column.name)}
          onChange={(value) => onTick([column], value)}
        >
          <span class="muted">{formatType(column)}</span>
        </Checkbox>
      ))}
      {matches.length > MOST_LISTED && (
        <p class="muted">Type to find the other {formatCount(matches.length - MOST_LISTED)}.</p>
      )}
    </>
  );
}
