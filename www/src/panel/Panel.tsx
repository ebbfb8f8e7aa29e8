import type { DeckleFile, Table } from "deckle";
import { X } from "lucide-preact";
import { PicturePanel } from "../pictures/PicturePanel";
import type { Lanes } from "../state/lanes";
import { useStore } from "../state/store";
import { Button } from "../ui/controls";
import { followDrag } from "../ui/drag";
import { Pane } from "../ui/Pane";
import { CellPanel } from "./CellPanel";
import { ColumnPanel } from "./ColumnPanel";
import { MediaPanel } from "./MediaPanel";

/** Beside the grid: a picture, or more about the column or the cell under the cursor. */
export function Panel({ file, table, lanes }: { file: DeckleFile; table: Table; lanes: Lanes }) {
  const { panelWidth, display, cursor, setDisplay } = useStore();
  const { panel } = display.value;
  const lane = lanes.at(cursor.value.lane);
  const width = panelWidth.value && `${panelWidth.value}px`;

  function resize(press: PointerEvent): void {
    const right =
      (press.currentTarget as Element).parentElement?.getBoundingClientRect().right ?? 0;
    followDrag(press, (move) => {
      panelWidth.value = right - move.x;
    });
  }

  return (
    <aside
      class={`panel ${panel}-panel`}
      style={{ "--dragged": width || undefined }}
      aria-label="Details"
    >
      <div class="panel-edge" onPointerDown={resize} />
      <div class="panel-close">
        <Button icon={X} label="Close the panel" onClick={() => setDisplay({ panel: undefined })} />
      </div>
      <Pane key={panel}>
        {panel === "picture" && <PicturePanel file={file} table={table} lane={lane} />}
        {panel === "column" && lane && <ColumnPanel table={table} lane={lane} />}
        {panel === "cell" &&
          lane &&
          cursor.value.row < table.length &&
          (lane.band.media ? (
            <MediaPanel table={table} media={lane.band.media} row={cursor.value.row} />
          ) : (
            <CellPanel table={table} lane={lane} row={cursor.value.row} />
          ))}
      </Pane>
    </aside>
  );
}
