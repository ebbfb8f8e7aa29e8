import type { Table } from "deckle";
import { X } from "lucide-preact";
import { changedColumns, type Edit } from "../state/changes";
import { countRuns, parseRuns } from "../state/rows";
import { useStore } from "../state/store";
import { columnOf } from "../state/tables";
import { describeData } from "../text/data";
import { plural } from "../text/format";
import { formatElement } from "../text/values";
import { Button } from "../ui/controls";
import { Popover } from "../ui/Popover";
import { ChipText, RemoveChip } from "./Chip";

/** Unknown for a list of rows that only the package can read. */
const rowCount = ({ rows }: Edit) => countRuns(parseRuns(rows) ?? [[0, Number.NaN]]);

const counted = (count: number, noun: string) =>
  Number.isNaN(count) ? `some ${noun}s` : plural(count, noun);

/** Unlike the step's own words, these name a class. */
function describeValues({ values }: Edit, table: Table): string {
  const parts = Object.entries(values).map(([name, value]) => {
    const column = columnOf(table, name);
    const isNamed = typeof value === "number" && (column?.meaning || column?.members);
    return `${name} = ${isNamed ? formatElement(value, column) : describeData(value)}`;
  });
  return parts.join(", ");
}

/** One chip for edits that follow each other, the first of which is the step at position `at`. */
export function EditsChip({ edits, at, table }: { edits: Edit[]; at: number; table: Table }) {
  const { changeSteps } = useStore();
  const remove = (from: number, count: number) =>
    changeSteps((steps) => steps.toSpliced(from, count), { isMeant: true });
  const cells = edits.reduce((sum, edit) => sum + rowCount(edit) * changedColumns(edit).length, 0);
  const columns = [...new Set(edits.flatMap(changedColumns))];
  const argument = `${counted(cells, "cell")} of ${columns.join(", ")}`;
  return (
    <li class="chip">
      <Popover
        class="chip-text"
        label={`Edit ${argument}`}
        text={<ChipText verb="Edit" argument={argument} />}
      >
        {() => (
          <ul class="edit-list" aria-label="Edits">
            {edits.map((edit, k) => {
              const words = describeValues(edit, table);
              return (
                <li key={edit.values}>
                  <span class="mono clip" title={words}>
                    {words}
                  </span>
                  <span class="muted">{counted(rowCount(edit), "row")}</span>
                  <Button icon={X} label={`Take back ${words}`} onClick={() => remove(at + k, 1)} />
                </li>
              );
            })}
          </ul>
        )}
      </Popover>
      <RemoveChip
        label={`Remove the edits: ${argument}`}
        onClick={() => remove(at, edits.length)}
      />
    </li>
  );
}
