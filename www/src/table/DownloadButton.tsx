import type { Table } from "deckle";
import { ChevronDown, Download } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  download,
  type ExportFormat,
  escapesFormulas,
  FORMULA_NOTE,
  suffixOf,
} from "../state/download";
import { countRuns, runsToIndex } from "../state/rows";
import { display, marked } from "../state/session";
import { borrow, runTask } from "../state/tasks";
import { formatCount } from "../text/format";
import { FORMATS } from "../text/names";
import { Button, Checkbox } from "../ui/controls";
import { Popover } from "../ui/Popover";

/** Saves the picked rows, or all those shown, in the file's own format or one from the menu. */
export function DownloadButton({ table }: { table: Table }) {
  const [onlyShown, setOnlyShown] = useState(false);
  const runs = marked.value;
  const { hidden } = display.value;
  const [usual] = table.formats;

  async function save(target: ExportFormat): Promise<void> {
    const names = table.columns.map(({ name }) => name).filter((name) => !hidden.includes(name));
    await runTask("Selecting", async (call) => {
      const rows = table.select(runs.length ? runsToIndex(runs) : {}, call);
      await borrow(rows, async (picked) => {
        if (!onlyShown || !hidden.length) return download(picked, target, "subset");
        return borrow(picked.extract(names, call), (cut) => download(cut, target, "subset"));
      });
    });
  }

  return (
    <div class="joined">
      <Button
        icon={Download}
        look="primary"
        disabled={!usual}
        title={usual && `Save as ${suffixOf(usual)}`}
        onClick={() => usual && save(usual)}
      >
        {runs.length ? `Download ${formatCount(countRuns(runs))} selected` : "Download"}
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
                  void save(target);
                }}
              >
                {FORMATS[target.format]} <span class="muted mono">{suffixOf(target)}</span>
              </button>
            ))}
            {hidden.length > 0 && (
              <Checkbox
                label="Leave out hidden columns"
                value={onlyShown}
                onChange={setOnlyShown}
              />
            )}
            {table.formats.some(escapesFormulas) && (
              <p class="muted">CSV and TSV: {FORMULA_NOTE}</p>
            )}
          </div>
        )}
      </Popover>
    </div>
  );
}
