import type { ColumnChange, Diff } from "deckle";
import { CircleCheck, type LucideIcon, Minus, PencilLine, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { PlainGrid } from "../grid/PlainGrid";
import { formatCount, formatList, plural } from "../text/format";
import { usePages } from "../ui/Pager";
import { ChangedRows } from "./ChangedRows";
import type { Side } from "./sides";

const COLUMNS_ON_A_PAGE = 100;
const ICONS = { added: Plus, removed: Minus, changed: PencilLine, values: PencilLine };

interface Props {
  diff: Diff;
  from: Side;
  to: Side;
  keys: readonly string[];
}

type Part = "added" | "removed" | "changed" | ColumnChange;

interface EntryProps {
  icon: LucideIcon;
  title: string;
  detail: string;
  isCurrent: boolean;
  onClick(): void;
}

function Entry({ icon: Icon, title, detail, isCurrent, onClick }: EntryProps) {
  return (
    <li>
      <button type="button" class="entry" aria-current={isCurrent} onClick={onClick}>
        <Icon size={14} aria-hidden />
        <span class="clip">{title}</span> <span class="muted">{detail}</span>
      </button>
    </li>
  );
}

function headingOf(part: Part, { diff, from, to }: Props): string {
  if (typeof part === "string") {
    const where = {
      added: `only in ${to.name}`,
      removed: `only in ${from.name}`,
      changed: "changed",
    };
    return `${plural(diff[part].length, "row")} ${where[part]}`;
  }
  if (part.change === "values") return `${part.name} changed in ${plural(part.rows, "row")}`;
  return `${part.name} is only in ${(part.change === "added" ? to : from).name}`;
}

function Rows({ part, diff, from, to, keys }: Props & { part: Part }) {
  if (typeof part !== "string" && part.change !== "values") {
    const { name, table } = part.change === "added" ? to : from;
    return <PlainGrid label={`Rows of ${name}`} table={table} column={part.name} />;
  }
  if (typeof part !== "string") return <ChangedRows diff={diff} keys={keys} only={part.name} />;
  if (!diff[part].length) return null;
  if (part === "changed") return <ChangedRows diff={diff} keys={keys} />;
  return <PlainGrid label={`Rows ${part}`} table={diff[part]} />;
}

/** The counts of rows and columns that differ, beside the rows of the one that is chosen. */
export function Differences(props: Props) {
  const { diff, from, keys } = props;
  const kinds = (["changed", "added", "removed"] as const).slice(keys.length ? 0 : 1);
  const [part, setPart] = useState<Part | undefined>(
    kinds.find((kind) => diff[kind].length) ?? diff.columns[0],
  );
  const { start, stop, pager } = usePages(
    diff.columns.length,
    COLUMNS_ON_A_PAGE,
    "Pages of columns",
  );
  if (!part) {
    return (
      <div class="placeholder" role="status">
        <h2 class="verdict good">
          <CircleCheck size={16} aria-hidden /> No differences
        </h2>
        <p>
          Both tables have the same columns, and every one of the {plural(from.table.length, "row")}{" "}
          has its equal{keys.length > 0 && ` under the same ${formatList(keys)}`}. The order of rows
          and the types that hold their values were not compared.
        </p>
      </div>
    );
  }
  return (
    <div class="inspection-body">
      <div class="inspection-list">
        <h2 class="caption">Rows</h2>
        <ul aria-label="Rows that differ">
          {kinds.map((kind) => (
            <Entry
              key={kind}
              icon={ICONS[kind]}
              title={{ added: "Added", removed: "Removed", changed: "Changed" }[kind]}
              detail={formatCount(diff[kind].length)}
              isCurrent={part === kind}
              onClick={() => setPart(kind)}
            />
          ))}
        </ul>
        {diff.columns.length > 0 && <h2 class="caption">Columns</h2>}
        <ul aria-label="Columns that differ" hidden={!diff.columns.length}>
          {diff.columns.slice(start, stop).map((column) => (
            <Entry
              key={column.name}
              icon={ICONS[column.change]}
              title={column.name}
              detail={
                column.change === "values" ? `${formatCount(column.rows)} changed` : column.change
              }
              isCurrent={part === column}
              onClick={() => setPart(column)}
            />
          ))}
        </ul>
        {pager}
      </div>
      <div class="inspection-detail">
        <h2 class="detail-head">{headingOf(part, props)}</h2>
        <Rows key={part} part={part} {...props} />
      </div>
    </div>
  );
}
