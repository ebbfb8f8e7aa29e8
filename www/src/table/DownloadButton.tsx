import { formats, type Table } from "deckle";
import { ChevronDown, Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { FolderDialog } from "../dialogs/FolderDialog";
import { download, type Order, withoutHidden } from "../download/download";
import { downloadSuffix } from "../download/names";
import { countRuns } from "../state/rows";
import { useStore } from "../state/store";
import { formatCount } from "../text/format";
import { Button, Checkbox } from "../ui/controls";
import { Popover } from "../ui/Popover";

/** Saves the marked rows, or all those shown, in the file's own format or one from the menu. */
export function DownloadButton({ table }: { table: Table }) {
  const store = useStore();
  const { display, marked, markedSteps, openDialog } = store;
  const [onlyShown, setOnlyShown] = useState(false);
  const runs = marked.value;
  const { hidden } = display.value;
  const [usual] = table.formats;
  const picked = runs.length ? `${formatCount(countRuns(runs))} selected` : "";

  function save(how: Pick<Order, "target" | "shardRows" | "folder">): Promise<void> {
    const steps = [...markedSteps(), ...(onlyShown ? withoutHidden(table, hidden) : [])];
    return download(store, { title: "subset", parts: { subset: table }, steps, ...how });
  }

  return (
    <div class="joined">
      <Button
        icon={Download}
        look="primary"
        aria-label={`Download ${picked}`.trim()}
        disabled={!usual}
        title={usual && `Save as ${downloadSuffix(store, usual)}`}
        onClick={() => usual && save({ target: usual })}
      >
        {picked || "Download"}
      </Button>
      <Popover icon={ChevronDown} label="Other formats" look="primary">
        {(close) => (
          <div class="menu">
            {table.formats.map((target) => (
              <button
                key={target.format + target.suffix}
                type="button"
                onClick={() => {
                  close();
                  void save({ target });
                }}
              >
                {formats[target.format].title}{" "}
                <span class="muted mono">{downloadSuffix(store, target)}</span>
              </button>
            ))}
            {usual && (
              <button
                type="button"
                onClick={() => {
                  close();
                  const rows = runs.length ? countRuns(runs) : table.length;
                  openDialog(<FolderDialog table={table} rows={rows} save={save} />);
                }}
              >
                Shards or a folder…
              </button>
            )}
            {hidden.length > 0 && (
              <Checkbox
                label="Leave out hidden columns"
                value={onlyShown}
                onChange={setOnlyShown}
              />
            )}
          </div>
        )}
      </Popover>
    </div>
  );
}
