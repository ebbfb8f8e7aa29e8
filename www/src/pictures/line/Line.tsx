import { useStore } from "../../state/store";
import { borrowRow } from "../../state/tables";
import { Choice } from "../../ui/controls";
import { Await } from "../../ui/Pane";
import { useAsync } from "../../ui/useAsync";
import type { PictureProps } from "../choices";

import { RowButtons } from "../RowButtons";
import { Chart } from "./Chart";
import { readAcross, readDown } from "./lines";

export function Picture({ table, lane, column, settings, onSettings }: PictureProps) {
  const { cursor, markRow } = useStore();
  const { along = "rows" } = settings;
  const canTurn = (lane?.band.count ?? 0) > 1;
  const row = column.items || (canTurn && along === "row") ? cursor.value.row : undefined;
  const result = useAsync(
    async (call) => {
      if (!lane) return undefined;
      if (row === undefined) return readDown(table, lane, call);
      return borrowRow(table, row, call, (one, number) => readAcross(one, number, lane, call));
    },
    [table, lane?.name, row],
  );
  return (
    <>
      {canTurn && (
        <div class="picture-controls inline-fields">
          <Choice
            label="Along"
            value={along}
            options={[
              ["rows", "the rows"],
              ["row", "the cursor's row"],
            ]}
            onChange={(along) => onSettings({ along })}
          />
        </div>
      )}
      <Await result={result} keep>
        {(drawn) =>
          drawn && (
            <Chart
              drawn={drawn}
              isCurrent={!result.pending}
              tools={row !== undefined && <RowButtons rows={table.length} />}
              onPick={row === undefined ? markRow : undefined}
            />
          )
        }
      </Await>
    </>
  );
}
