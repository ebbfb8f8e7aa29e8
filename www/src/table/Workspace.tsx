import type { DeckleFile } from "deckle";
import { DeclareDialog } from "../dialogs/DeclareDialog";
import { canEdit, editCell } from "../editing/cell";
import { useEdited } from "../editing/useEdited";
import { isNested } from "../editing/values";
import { Grid } from "../grid/Grid";
import { Panel } from "../panel/Panel";
import { pictureColumns } from "../state/media";
import { currentSort, withNextSort } from "../state/steps";
import { useStore } from "../state/store";
import { Overview } from "../stats/Overview";
import { Button } from "../ui/controls";
import { Pane } from "../ui/Pane";
import { GalleryView } from "./GalleryView";
import { Inspection } from "./Inspection";
import { hasItems, ItemsDrawer } from "./ItemsDrawer";
import { Notes } from "./Notes";
import { PlaneBar } from "./PlaneBar";
import { StatusBar } from "./StatusBar";
import { StepBar } from "./StepBar";
import { Summary } from "./Summary";
import { Toolbar } from "./Toolbar";

function NoTable({ file }: { file: DeckleFile }) {
  const { openDialog, tasks } = useStore();
  if (tasks.value.length) return null;
  return (
    <div class="placeholder">
      <h1>No table is open</h1>
      <p>Pick a part or an array at the side, or say how the file's arrays form groups.</p>
      <Notes />
      <Button onClick={() => openDialog(<DeclareDialog file={file} path="/" />)}>
        Declare a layout
      </Button>
    </div>
  );
}

export function Workspace({ file }: { file: DeckleFile }) {
  const store = useStore();
  const { shown, display, cursor, marked, openRow, setDisplay, changeSteps } = store;
  const isEdited = useEdited();
  const current = shown.value;
  const lanes = store.lanes.value;
  if (!current || !lanes) return <NoTable file={file} />;
  if (display.value.tab) return <Inspection shown={current} />;
  const { table, view } = current;
  const pictures = display.value.gallery ? pictureColumns(table) : [];

  function open(row: number): void {
    const { media, column } = lanes?.at(cursor.value.lane)?.band ?? {};
    const isSeenWhole = (media && !media.isList) || column?.meaning?.kind === "chat";
    if (table.columns.some(hasItems) && !isSeenWhole)
      openRow.value = openRow.value === row ? null : row;
    else setDisplay({ panel: "cell" });
  }

  /** Enter opens a row that has items, and a double click a cell that has several values. */
  function edit(by: "F2" | "Enter" | "click"): boolean {
    const lane = lanes?.at(cursor.value.lane);
    if (!lane) return false;
    const opens = isNested(lane) || (by === "Enter" && table.columns.some(hasItems));
    if (by !== "F2" && (opens || !canEdit(table, lane))) return false;
    void editCell(store, table, lane, cursor.value.row);
    return true;
  }

  return (
    <>
      <Pane>
        <Summary file={file} {...current} />
      </Pane>
      <Toolbar table={table} steps={view.steps} />
      <StepBar {...current} />
      {!pictures.length && <PlaneBar lanes={lanes} />}
      <div class="stage">
        <div class="grids">
          <Pane>
            {pictures.length ? (
              <GalleryView table={table} lanes={lanes} pictures={pictures} />
            ) : (
              <Grid
                key={`${table.path} ${table.layout}`}
                label="Rows"
                table={table}
                lanes={lanes}
                cursor={cursor}
                marked={marked}
                sort={currentSort(view.steps)}
                onSort={(column) => changeSteps((steps) => withNextSort(steps, column))}
                onOpen={open}
                onEdit={edit}
                isEdited={isEdited}
                overview={(lane) => table.length > 0 && <Overview table={table} lane={lane} />}
              />
            )}
          </Pane>
          {!table.length && <p class="no-rows muted">No rows</p>}
          {openRow.value !== null && <ItemsDrawer table={table} row={openRow.value} />}
        </div>
        {display.value.panel && <Panel file={file} table={table} lanes={lanes} />}
      </div>
      <StatusBar table={table} lanes={lanes} />
    </>
  );
}
