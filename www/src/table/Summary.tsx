import { type Column, type DeckleFile, layouts, type Table } from "deckle";
import { Lightbulb } from "lucide-preact";
import { DeclareDialog, describeDeclaration } from "../dialogs/DeclareDialog";
import type { Shown } from "../state/chain";
import { sizeExpression } from "../state/lanes";
import { firstChanges } from "../state/steps";
import { useStore } from "../state/store";
import { formatType } from "../text/dtypes";
import { formatCount } from "../text/format";
import { formatPath, segmentsOf } from "../text/names";
import { Button } from "../ui/controls";
import { useAsync } from "../ui/useAsync";
import { Caveat } from "./Caveat";
import { Counts } from "./Counts";
import { Findings } from "./Findings";
import { Notes } from "./Notes";

const MOST_COLUMNS = 40;
const MOST_LABELS = 5;

function firstLabels({ axes, shape }: Column): string {
  const labels = (shape.length > 1 && axes?.at(-1)?.labels) || [];
  return [...labels.slice(0, MOST_LABELS), ...(labels.length > MOST_LABELS ? ["…"] : [])].join(
    ", ",
  );
}

interface ColumnListProps {
  columns: readonly Column[];
  onPick?(name: string): void;
}

export function ColumnList({ columns, onPick }: ColumnListProps) {
  return (
    <ul class="column-list" aria-label="Column types">
      {columns.slice(0, MOST_COLUMNS).map((column) => (
        <li key={column.name}>
          <button type="button" disabled={!onPick} onClick={() => onPick?.(column.name)}>
            {column.name} <span class="muted">{formatType(column)}</span> {firstLabels(column)}
          </button>
        </li>
      ))}
      {columns.length > MOST_COLUMNS && (
        <li class="muted">and {formatCount(columns.length - MOST_COLUMNS)} more</li>
      )}
    </ul>
  );
}

/** Offers a likely layout for the arrays around a table that follows no convention. */
function Suggestion({ file, table }: { file: DeckleFile; table: Table }) {
  const { openDialog } = useStore();
  const path = table.layout === "array" ? segmentsOf(table.path).slice(0, -1) : table.path;
  const { value } = useAsync((call) => file.suggest(path, call), [table]);
  const likely = value?.[0];
  if (!likely) return null;
  return (
    <Button
      icon={Lightbulb}
      look="quiet"
      onClick={() => openDialog(<DeclareDialog file={file} path={path} initial={likely} />)}
    >
      Read {describeDeclaration(likely)}?
    </Button>
  );
}

/** What the file's table holds before any step, or the level that steps have led to. */
export function Summary({ file, view, chain, base }: Shown & { file: DeckleFile }) {
  const { openDialog, shown, setDisplay, revealColumn, changeSteps } = useStore();
  const arrival = view.steps.findLastIndex(({ op }) => op === "children" || op === "parents") + 1;
  const table = chain[arrival] ?? base;
  const { declaration } = view;
  const { layout, columns, path } = table;
  const listEmpty = () =>
    changeSteps((steps) => [
      ...steps.slice(0, arrival),
      ...firstChanges(steps.slice(arrival)),
      { op: "filter", expression: `${sizeExpression(table)} == 0` },
    ]);

  function inspect(name: string): void {
    revealColumn(name);
    if (shown.value?.table.columns.some((column) => column.name === name)) {
      setDisplay({ panel: "column" });
    }
  }

  return (
    <section class="summary" aria-label="Summary">
      <div class="row">
        <h1>
          <Counts table={table} onEmpty={listEmpty} />
        </h1>
        <span class="tag">{layouts[layout].title}</span>
        {segmentsOf(path).length > 0 && <span class="muted mono">{formatPath(path)}</span>}
        <span class="spacer" />
        {declaration && (
          <Button
            look="quiet"
            onClick={() =>
              openDialog(<DeclareDialog file={file} path={path} initial={declaration} />)
            }
          >
            Edit the layout
          </Button>
        )}
        {(layout === "array" || layout === "records") && <Suggestion file={file} table={table} />}
        <Findings file={file} />
      </div>
      <Notes />
      <Caveat file={file} />
      <ColumnList columns={columns} onPick={inspect} />
    </section>
  );
}
