import { formats, type Table } from "deckle";
import { Download, FolderDown } from "lucide-preact";
import type { Order } from "../download/download";
import { canPickFolder, pickFolder } from "../download/folder";
import { useStore } from "../state/store";
import { plural } from "../text/format";
import { Button, onSubmit, Select } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useFields } from "../ui/useFields";
import { CheckedNumber, wholeNumberProblem } from "./CheckedNumber";

const USUAL_SHARD_ROWS = 100_000;

interface Props {
  table: Table;
  /** How many of its rows will be saved. */
  rows: number;
  save(order: Pick<Order, "target" | "shardRows" | "folder">): void;
}

/** Saves rows as many files: shards of a chosen size, or a format that is a folder. */
export function FolderDialog({ table, rows, save }: Props) {
  const { closeDialog, runTask } = useStore();
  const [{ position, each }, change] = useFields({
    position: 0,
    each: Math.max(1, Math.min(rows, table.shards[0]?.length || USUAL_SHARD_ROWS)),
  });
  const target = table.formats[position];
  if (!target) return null;
  const { isFolder, title } = formats[target.format];
  const isSharded = !isFolder || target.format === "datasets";
  const problem = isSharded ? wholeNumberProblem("Rows in a shard", each, 1) : undefined;
  const outcome = isSharded
    ? `${plural(rows, "row")} in ${plural(Math.max(1, Math.ceil(rows / each)), "shard")}.`
    : `${plural(rows, "row")}. ${title} divides them into files in its own way.`;

  const finish = (folder?: FileSystemDirectoryHandle) => {
    closeDialog();
    save({ target, shardRows: isSharded ? each : undefined, folder });
  };
  async function intoFolder(): Promise<void> {
    const folder = await runTask("Choosing a folder", pickFolder);
    if (folder) finish(folder);
  }

  return (
    <Dialog title="Save as a folder">
      <form noValidate onSubmit={onSubmit(() => problem ?? finish())}>
        <div class="fields">
          <Select
            label="Format"
            value={`${position}`}
            options={table.formats.map(({ format, suffix }, k) => [
              `${k}`,
              formats[format].title + (formats[format].isFolder ? "" : ` (.${suffix})`),
            ])}
            onChange={(chosen) => change({ position: Number(chosen) })}
          />
          <CheckedNumber
            label="Rows in a shard"
            value={each}
            problem={problem}
            disabled={!isSharded}
            onChange={(each) => change({ each })}
          />
        </div>
        <p class={problem ? "failed" : "muted"}>{problem ?? outcome}</p>
        <div class="actions">
          {canPickFolder() && (
            <Button icon={FolderDown} disabled={Boolean(problem)} onClick={intoFolder}>
              Save into a folder
            </Button>
          )}
          <Button type="submit" icon={Download} look="primary" disabled={Boolean(problem)}>
            Download as a zip
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
