import { useMemo } from "preact/hooks";
import type { Band, Lanes } from "../state/lanes";
import type { Cell } from "./cells";
import { type PlacedLane, placeBands, usualWidth, widthOfText } from "./widths";

const longest = (cells: readonly (Cell | undefined)[] = []) =>
  Math.max(0, ...cells.map((cell) => (cell?.failed ? 0 : (cell?.text.length ?? 0))));

/** The widths of a grid's lanes and row numbers: as dragged, or else fitted to the text seen. */
export function useWidths(lanes: Lanes, scale: number, redraw: () => void) {
  const { fitted, dragged, state } = useMemo(
    () => ({
      fitted: new Map<string, number>(),
      dragged: new Map<string, number>(),
      state: { isHeld: false, digits: 0, revisions: 0 },
    }),
    [],
  );
  const widthOf = (band: Band) =>
    dragged.get(band.column.name) ??
    Math.max(fitted.get(band.column.name) ?? 0, Math.ceil(usualWidth(lanes, band) * scale));
  const { placed, total } = useMemo(() => placeBands(lanes, widthOf), [lanes, state.revisions]);

  function setWidth(widths: Map<string, number>, band: Band, width: number): void {
    widths.set(band.column.name, width);
    state.revisions++;
    redraw();
  }

  /** Lanes only ever widen, so that scrolling does not make them jitter. */
  function fitLane({ band, width }: PlacedLane, cells?: readonly (Cell | undefined)[]): void {
    const { kind, name } = band.column;
    if (state.isHeld || kind === "ragged" || dragged.has(name)) return;
    const needed = Math.ceil(widthOfText(longest(cells)) * scale);
    if (needed > Math.max(width, fitted.get(name) ?? 0)) setWidth(fitted, band, needed);
  }

  /** `room` is the number of digits that fit already. */
  function fitRowNumbers(numbers: readonly (Cell | undefined)[], room: number): void {
    if (state.isHeld || longest(numbers) <= room) return;
    state.digits = longest(numbers);
    redraw();
  }

  /** Stops all fitting, since a title must stay under the pointer between two clicks that sort by it. */
  function hold(isHeld: boolean): void {
    state.isHeld = isHeld;
    redraw();
  }

  const drag = (band: Band, width: number) => setWidth(dragged, band, width);

  return { placed, total, digits: state.digits, fitLane, fitRowNumbers, hold, drag };
}
