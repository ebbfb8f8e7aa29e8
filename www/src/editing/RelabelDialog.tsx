import type { Table } from "deckle";
import { useMemo, useState } from "preact/hooks";
import { keyLanes, looksLikeLabel } from "../state/labels";
import { countRuns, type Run } from "../state/rows";
import { useStore } from "../state/store";
import { plural } from "../text/format";
import { Choice, Select } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { ValueForm } from "./ValueForm";
import { refusalOfLane, refusalOfRows } from "./values";

/** Sets one column for the selected rows, or for all that are shown. */
export function RelabelDialog({ table }: { table: Table }) {
  const { marked, lanes, cursor, display } = useStore();
  const { gallery } = display.value;
  const { choices, first } = useMemo(() => {
    const keys = keyLanes(table).filter((lane) => !refusalOfLane(lane));
    const under = gallery ? undefined : lanes.value?.at(cursor.value.lane);
    const all = under && !refusalOfLane(under) ? [...keys, under] : keys;
    const likeliest =
      all.find(({ name }) => name === gallery?.caption) ??
      [under ?? [], keys].flat().find(looksLikeLabel) ??
      (under && all.at(-1));
    return { choices: new Map(all.map((lane) => [lane.name, lane])), first: likeliest ?? all[0] };
  }, [table]);
  const [name, setName] = useState(first?.name ?? "");
  const [isForAll, setForAll] = useState(!marked.value.length);
  const lane = choices.get(name);
  const rows: readonly Run[] = isForAll ? [[0, table.length]] : marked.value;
  const refusal = refusalOfRows(table) ?? (table.length ? undefined : "No rows are shown.");
  const scopes: [boolean, string][] = [
    [false, `${plural(countRuns(marked.value), "row")} selected`],
    [true, `All ${plural(table.length, "row")} shown`],
  ];

  return (
    <Dialog title="Relabel rows" isSmall>
      {refusal || !lane ? (
        <p>{refusal ?? "No column has one value for each row."}</p>
      ) : (
        <>
          <div class="fields">
            <Select
              label="Column"
              value={name}
              options={[...choices.values()].map(({ name, title }) => [name, title] as const)}
              onChange={setName}
            />
            <Choice<boolean>
              label="In"
              value={isForAll}
              options={scopes.slice(marked.value.length ? 0 : 1)}
              onChange={setForAll}
            />
          </div>
          <ValueForm key={name} table={table} lane={lane} rows={rows} />
        </>
      )}
    </Dialog>
  );
}
