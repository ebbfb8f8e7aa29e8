// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot be drawn in part
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus for its cells
import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Band } from "../state/lanes";
import { isNumber } from "../text/dtypes";
import { formatCount } from "../text/format";
import type { Cell } from "./cells";

/** A cell shows no more than this; the Cell panel shows the rest. */
const LONGEST_TEXT = 400;

export function RowNumber({ cell, canOpen }: { cell?: Cell; canOpen: boolean }) {
  return (
    <div role="rowheader" class="row-number" aria-colindex={1}>
      {canOpen && (
        <span data-opens title="Open the row (Enter)" aria-hidden>
          <ChevronRight size={13} />
        </span>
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
  id,
  isCursor,
  isEdited,
  children,
}: {
  cell?: Cell;
  band: Band;
  offset: number;
  width: number;
  id: string;
  isCursor: boolean;
  isEdited?: boolean;
  /** What stands in for the text of a cell. */
  children?: ComponentChildren;
}) {
  const { dtype, kind, meaning } = band.column;
  const isZero = kind === "sparse" && Number(cell?.text) === 0;
  const styles = [
    "cell",
    isNumber(dtype) && meaning?.kind !== "class" && !cell?.failed && "number",
    (cell?.missing || isZero) && "faint",
    cell?.failed && "failed",
    !cell && !children && "loading",
    !offset && "band-start",
    isCursor && "cursor",
    isEdited && "edited",
  ];
  return (
    <div
      role="gridcell"
      id={id}
      class={styles.filter(Boolean).join(" ")}
      style={{ width: `${width}px` }}
      aria-colindex={band.first + offset + 2}
      data-lane={band.first + offset}
      title={cell?.failed ? cell.text : isEdited ? "Edited" : undefined}
    >
      {children}
      {cell?.size !== undefined && (
        <>
          <span class="size" data-opens>
            {formatCount(cell.size)}
          </span>{" "}
        </>
      )}
      {cell?.text.slice(0, LONGEST_TEXT).replace(/\r\n?|\n/g, "↵")}
    </div>
  );
}
