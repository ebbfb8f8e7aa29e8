import { batch, type Signal } from "@preact/signals";
import type { Table } from "deckle";
import { useRef } from "preact/hooks";
import type { Lanes } from "../state/lanes";
import { inRuns, type Run, runBetween, toggleRow } from "../state/rows";
import type { Cursor } from "../state/screen";
import { useStore } from "../state/store";
import { copyRows } from "./copy";
import { movedBy } from "./keys";

export interface CursorProps {
  table: Table;
  lanes: Lanes;
  cursor: Signal<Cursor>;
  marked: Signal<readonly Run[]>;
  onOpen?(row: number): void;
  /** Is told of F2, Enter or a double click on the cursor's cell, and says whether it edits that. */
  onEdit?(by: "F2" | "Enter" | "click"): boolean;
}

interface Viewport {
  /** The number of whole rows in view. */
  page: number;
  scrollBy(rows: number): void;
  focus(): void;
}

const nearestIndex = (value: number, length: number) => Math.max(0, Math.min(value, length - 1));

/** Where a grid's cursor is, and what keys and clicks do to it and to the marked rows. */
export function useCursor(
  { table, lanes, cursor, marked, onOpen, onEdit }: CursorProps,
  { page, scrollBy, focus }: Viewport,
) {
  const store = useStore();
  /** The row from which Shift marks. */
  const anchor = useRef(0);
  const at = {
    row: nearestIndex(cursor.value.row, table.length),
    lane: nearestIndex(cursor.value.lane, lanes.count),
  };

  function moveCursor(to: Cursor, event: KeyboardEvent | MouseEvent): void {
    const row = nearestIndex(to.row, table.length);
    if (!event.shiftKey) anchor.current = row;
    else if (!inRuns(marked.value, anchor.current)) anchor.current = at.row;
    batch(() => {
      cursor.value = { row, lane: nearestIndex(to.lane, lanes.count) };
      if (event.shiftKey && table.length) marked.value = [runBetween(anchor.current, row)];
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const to = movedBy(event, at, page);
    const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.key}`;
    const here = runBetween(at.row, at.row);
    if (to && event.key.startsWith("Page")) scrollBy(to.row - at.row);
    if (to) moveCursor(to, event);
    else if (!table.length) return;
    else if (key === "F2") onEdit?.(key);
    else if (key === "Enter") onEdit?.(key) || onOpen?.(at.row);
    else if (key === " ") marked.value = toggleRow(marked.value, at.row);
    else if (key === "Escape") marked.value = [];
    else if (key === "Ctrl+a") marked.value = [[0, table.length]];
    else if (key === "Ctrl+c")
      void copyRows(store, table, lanes, marked.value[0] ? marked.value : [here]);
    else return;
    event.preventDefault();
  }

  function onRowClick(row: number, event: MouseEvent): void {
    const target = event.target as Element;
    const lane = Number(target.closest("[data-lane]")?.getAttribute("data-lane") ?? at.lane);
    moveCursor({ row, lane }, event);
    focus();
    const isOnCell = Boolean(target.closest("[data-lane]"));
    if (target.closest("[data-opens]")) onOpen?.(row);
    else if (event.detail === 2) (isOnCell && onEdit?.("click")) || onOpen?.(row);
    else if (event.ctrlKey || event.metaKey) marked.value = toggleRow(marked.value, row);
    else if (!event.shiftKey) marked.value = [runBetween(row, row)];
  }

  return { at, onKeyDown, onRowClick };
}
