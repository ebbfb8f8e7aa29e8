/** What is on show: the open file, its table, how that is laid out, and the marked rows. */
import { batch, computed, signal } from "@preact/signals";
import type { CallOptions, DeckleFile, Entry, TextOptions } from "deckle";
import type { Shown } from "./chain";
import { Lanes } from "./lanes";
import { formatRuns, type Run } from "./rows";
import type { Source } from "./sources";
import { goesByPosition } from "./tables";
import type { Display, Plane, Step } from "./view";

export interface Opened {
  source: Source;
  text: TextOptions;
  file: DeckleFile;
}

export interface Cursor {
  row: number;
  lane: number;
}

export type Screen = ReturnType<typeof createScreen>;

export const plainDisplay = (): Display => ({ hidden: [], planes: [] });

export function createScreen() {
  const opened = signal<Opened | null>(null);
  const shown = signal<Shown | null>(null);
  const display = signal(plainDisplay());
  const cursor = signal<Cursor>({ row: 0, lane: 0 });
  /** The rows that the user has selected in the grid, by position. */
  const marked = signal<readonly Run[]>([]);
  /** The row whose items are open below the grid. */
  const openRow = signal<number | null>(null);
  /** The node last chosen in the tree or by a search. */
  const chosenNode = signal<Entry | null>(null);

  const hidden = computed(() => display.value.hidden);
  const planes = computed(() => display.value.planes);
  const lanes = computed(
    () => shown.value && new Lanes(shown.value.table, hidden.value, planes.value),
  );

  function setDisplay(change: Partial<Display>): void {
    display.value = { ...display.value, ...change };
  }

  function setPlane(plane: Plane): void {
    const others = planes.value.filter(({ column }) => column !== plane.column);
    const earlier = planes.value.find(({ column }) => column === plane.column);
    setDisplay({ planes: [...others, { ...plane, allowsMedia: !earlier || earlier.allowsMedia }] });
  }

  /** The step that keeps the marked rows, or none when no row is marked. */
  const markedSteps = (): Step[] =>
    marked.value.length ? [{ op: "pick", rows: formatRuns(marked.value) }] : [];

  /** Moves the cursor to a column, or a position across it, and shows the column if it is hidden. */
  function revealColumn(name: string, offset = 0): void {
    if (display.value.tab) setDisplay({ tab: undefined });
    if (hidden.value.includes(name)) {
      setDisplay({ hidden: hidden.value.filter((other) => other !== name) });
    }
    const band = lanes.value?.bands.find(({ column }) => column.name === name);
    if (!band) return;
    cursor.value = { ...cursor.value, lane: band.first + Math.min(offset, band.count - 1) };
  }

  /** Where a source row is among the rows shown, or -1. */
  async function positionOf(row: number, call: CallOptions): Promise<number> {
    const { table, base } = shown.value ?? {};
    if (!table) return -1;
    if (table === base || goesByPosition(table)) return row < table.length ? row : -1;
    return (await table.indices(call)).indexOf(row);
  }

  function markRow(row: number): void {
    batch(() => {
      marked.value = [[row, row + 1]];
      cursor.value = { ...cursor.value, row };
    });
  }

  return {
    opened,
    shown,
    display,
    cursor,
    marked,
    openRow,
    chosenNode,
    lanes,
    setDisplay,
    setPlane,
    markedSteps,
    revealColumn,
    positionOf,
    markRow,
  };
}
