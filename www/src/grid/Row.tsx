// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot be drawn in part
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus for its cells
import { ChevronRight } from "lucide-preact";
import { formatCount, isNumber } from "../text/format";
import type { Cell } from "./cells";
import type { Band } from "./lanes";

/** A cell shows no more than this; the Cell panel shows the rest. */
const LONGEST_TEXT = 400;

export function RowNumber({ cell, canOpen }: { cell?: Cell; canOpen: boolean }) {
  return (
    <div role="rowheader" class="row-number" aria-colindex={1}>
      {canOpen && (
        <button type="button" tabIndex={-1} data-opens aria-label="Open row" title="Open row">
          <ChevronRight size={13} aria-hidden />
        </button>
      )}
      {cell?.failed ? "?" : cell?.text}
    </div>
  );
}

export function GridCell({
  cell,
  band,
  offset,
  width,
  cursorId,
}: {
  cell?: Cell;
  band: Band;
  offset: number;
  width: number;
  /** Given to the cell that holds the cursor. */
  cursorId?: string;
}) {
  const { dtype, kind } = band.column;
  const isZero = kind === "sparse" && Number(cell?.text) === 0;
  const styles = [
    "cell",
    isNumber(dtype) && !cell?.failed && "number",
    (cell?.missing || isZero) && "faint",
    cell?.failed && "failed",
    !cell && "loading",
    !offset && "band-start",
    cursorId && "cursor",
  ];
  return (
    <div
      role="gridcell"
      id={cursorId}
      class={styles.filter(Boolean).join(" ")}
      style={{ width: `${width}px` }}
      aria-colindex={band.first + offset + 2}
      data-lane={band.first + offset}
      title={cell?.failed ? cell.text : undefined}
    >
      {cell?.size !== undefined && (
        <>
          <span class="size" data-opens>
            {formatCount(cell.size)}
          </span>{" "}
        </>
      )}
      {cell?.text.slice(0, LONGEST_TEXT)}
    </div>
  );
}
