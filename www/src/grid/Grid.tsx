// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot be drawn in part
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus for its cells
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid takes the keys for its rows
import { batch, type Signal } from "@preact/signals";
import type { Table } from "deckle";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Thumbnail } from "../media/Thumbnail";
import type { Band, Lane, Lanes } from "../state/lanes";
import { isPictures } from "../state/media";
import { inRuns, type Run, runBetween, toggleRow } from "../state/rows";
import type { Cursor } from "../state/screen";
import { useStore } from "../state/store";
import { useSize } from "../ui/useSize";
import { copyRows } from "./copy";
import { Header } from "./Header";
import { movedBy } from "./keys";
import { RetryBar } from "./RetryBar";
import { GridCell, RowNumber } from "./Row";
import { ScrollAxis } from "./scroll";
import { useCells } from "./useCells";
import { CHARACTER, lanesBetween, placeBands, usualWidth, widthOfText } from "./widths";

const ROW_HEIGHT = 26;
const PICTURE_ROW_HEIGHT = 60;
/** Lanes this near the view are drawn too, so that a table of ordinary width is whole. */
const MARGIN = 900;

interface Props {
  label: string;
  table: Table;
  lanes: Lanes;
  cursor: Signal<Cursor>;
  marked: Signal<readonly Run[]>;
  sort?: { column: string; descending: boolean };
  onSort?(column: string): void;
  onOpen?(row: number): void;
  /** Is told of F2, Enter or a double click on the cursor's cell, and says whether it edits that. */
  onEdit?(by: "F2" | "Enter" | "click"): boolean;
  /** Whether a cell was edited, given the number of its row. */
  isEdited?(number: number, lane: Lane): boolean;
  /** What goes under the title of each lane in view. */
  overview?(lane: Lane): ComponentChildren;
  /** Set to take the shape of a main grid that is yet to come, whose row numbers have these digits. */
  standsIn?: { digits: number };
}

const clamp = (value: number, length: number) => Math.max(0, Math.min(value, length - 1));

/** Draws only the cells in view, over a table of any size. */
export function Grid({ label, table, lanes, cursor, marked, ...props }: Props) {
  const store = useStore();
  const scale = store.textScale.value;
  const { sort, onSort, onOpen, onEdit, isEdited, overview, standsIn } = props;
  const element = useRef<HTMLDivElement>(null);
  const gridId = useId();
  const cellId = (row: number, lane: number) => `${gridId}-${row}-${lane}`;
  const size = useSize(element);
  const { cache, thumbnails, redraw } = useCells(table, lanes);
  const { down, across, fitted, dragged, gesture } = useMemo(
    () => ({
      down: new ScrollAxis("scrollTop"),
      across: new ScrollAxis("scrollLeft"),
      fitted: new Map<string, number>(),
      dragged: new Map<string, number>(),
      gesture: { anchor: 0, byTouch: false, isOnTitles: false, widestRow: 0, revisions: 0 },
    }),
    [],
  );

  const widthOf = (band: Band) =>
    dragged.get(band.column.name) ??
    Math.max(fitted.get(band.column.name) ?? 0, Math.ceil(usualWidth(lanes, band) * scale));
  const { placed, total } = useMemo(() => placeBands(lanes, widthOf), [lanes, gesture.revisions]);
  const setWidth = (widths: Map<string, number>, band: Band, width: number) => {
    widths.set(band.column.name, width);
    gesture.revisions++;
    redraw();
  };

  const hasPictures = lanes.bands.some(({ media }) => isPictures(media));
  const rowHeight = Math.round((hasPictures ? PICTURE_ROW_HEIGHT : ROW_HEIGHT) * scale);
  const headHeight = Math.round((overview || standsIn ? 92 : 44) * scale);
  const digits = Math.max(standsIn?.digits ?? 3, `${table.length}`.length, gesture.widestRow);
  const gutter = Math.ceil(digits * CHARACTER * scale) + (onOpen || standsIn ? 36 : 20);
  down.resize(headHeight + table.length * rowHeight, size.height);
  across.resize(gutter + total, size.width);

  const firstRow = Math.floor(down.offset / rowHeight);
  const page = Math.max(1, Math.floor((size.height - headHeight) / rowHeight));
  const right = across.offset + size.width - gutter;
  const drawn = lanesBetween(placed, across.offset - MARGIN, right + MARGIN);
  const inView = ({ left, width }: (typeof drawn)[number]) =>
    left < right && left + width > across.offset;
  const shift = { marginLeft: `${(drawn[0]?.left ?? 0) - across.offset}px` };

  cache.beginFrame();
  const positions = Array.from(
    { length: Math.max(0, Math.min(page + 2, table.length - firstRow)) },
    (_, k) => firstRow + k,
  );
  const numbers = positions.map((row) => cache.get(row));
  const cellsOf = (place: (typeof drawn)[number]) => {
    const { band, offset } = place;
    const isUnread = isPictures(band.media) || (band.isCostly && !inView(place));
    return isUnread ? [] : positions.map((row) => cache.get(row, band, offset));
  };
  // What is asked for first is read first.
  for (const place of drawn) if (inView(place) && !place.band.isCostly) cellsOf(place);
  const cells = drawn.map(cellsOf);

  useEffect(() => store.offerFocus(element.current), []);
  useLayoutEffect(() => {
    void cache.load();
    // A title must stay under the pointer between two clicks that sort by it.
    if (gesture.isOnTitles) return;
    // Lanes only ever widen, so that scrolling does not make them jitter.
    for (const [k, { band, width, left }] of drawn.entries()) {
      const isPassed = left + width <= across.offset;
      if (band.column.kind === "ragged" || dragged.has(band.column.name) || isPassed) continue;
      const lengths = cells[k]?.map((cell) => (cell?.failed ? 0 : (cell?.text.length ?? 0))) ?? [];
      const needed = Math.ceil(widthOfText(Math.max(0, ...lengths)) * scale);
      if (needed > Math.max(width, fitted.get(band.column.name) ?? 0))
        setWidth(fitted, band, needed);
    }
    const widestRow = Math.max(
      ...numbers.map((cell) => (cell?.failed ? 0 : cell?.text.length) ?? 0),
    );
    if (widestRow > digits) {
      gesture.widestRow = widestRow;
      redraw();
    }
  });

  const at = {
    row: clamp(cursor.value.row, table.length),
    lane: clamp(cursor.value.lane, lanes.count),
  };
  const cursorPlace = placed.findLast(({ band }) => band.first <= at.lane);
  const cursorLeft = cursorPlace
    ? cursorPlace.left + (at.lane - cursorPlace.band.first) * cursorPlace.width
    : 0;
  const cursorRight = cursorLeft + (cursorPlace?.width ?? 0);
  const revealed = useRef({ table, lane: at.lane });
  useLayoutEffect(() => {
    // A step starts its rows from the top, and leaves the columns where they were scrolled to.
    const isStep = revealed.current.table !== table && revealed.current.lane === at.lane;
    revealed.current = { table, lane: at.lane };
    if (!element.current || !size.height) return;
    down.reveal(element.current, at.row * rowHeight, (at.row + 1) * rowHeight, headHeight);
    if (!isStep) across.reveal(element.current, cursorLeft, cursorRight, gutter);
    redraw();
  }, [cursor.value]);

  function moveCursor(to: Cursor, event: KeyboardEvent | MouseEvent): void {
    const row = clamp(to.row, table.length);
    if (!event.shiftKey) gesture.anchor = row;
    else if (!inRuns(marked.value, gesture.anchor)) gesture.anchor = at.row;
    batch(() => {
      cursor.value = { row, lane: clamp(to.lane, lanes.count) };
      if (event.shiftKey && table.length) marked.value = [runBetween(gesture.anchor, row)];
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const to = movedBy(event, at, page);
    const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.key}`;
    const here = runBetween(at.row, at.row);
    if (to && element.current && event.key.startsWith("Page")) {
      down.moveTo(element.current, down.offset + (to.row - at.row) * rowHeight);
    }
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
    element.current?.focus({ preventScroll: true });
    const isOnCell = Boolean(target.closest("[data-lane]"));
    if (target.closest("[data-opens]")) onOpen?.(row);
    else if (event.detail === 2) (isOnCell && onEdit?.("click")) || onOpen?.(row);
    else if (event.ctrlKey || event.metaKey) marked.value = toggleRow(marked.value, row);
    else if (!event.shiftKey) marked.value = [runBetween(row, row)];
  }

  function setOnTitles(isOnTitles: boolean): void {
    gesture.isOnTitles = isOnTitles;
    redraw();
  }

  function onScroll(): void {
    if (!element.current) return;
    down.follow(element.current, gesture.byTouch);
    across.follow(element.current, gesture.byTouch);
    redraw();
  }

  /** On a scaled axis the browser's own step would skip thousands of rows. */
  function onWheel(event: WheelEvent): void {
    gesture.byTouch = false;
    if (!element.current || event.ctrlKey || !(down.isScaled || across.isScaled)) return;
    event.preventDefault();
    const unit = [1, rowHeight, size.height][event.deltaMode] ?? 1;
    const [x, y] = event.shiftKey
      ? [event.deltaX || event.deltaY, 0]
      : [event.deltaX, event.deltaY];
    across.moveTo(element.current, across.offset + Math.round(x * unit));
    down.moveTo(element.current, down.offset + Math.round(y * unit));
    redraw();
  }

  const isCursor = (row: number, { band, offset }: (typeof drawn)[number]) =>
    row === at.row && band.first + offset === at.lane;
  const cursorIsDrawn = positions.includes(at.row) && drawn.some((lane) => isCursor(at.row, lane));
  const failure = [...numbers, ...cells.flat()].find((cell) => cell?.failed);
  const order = sort?.descending ? "descending" : "ascending";

  const grid = (
    <div
      ref={element}
      role="grid"
      class="grid"
      tabIndex={0}
      style={{ "--gutter": `${gutter}px`, "--row-height": `${rowHeight}px` }}
      aria-label={label}
      aria-rowcount={table.length + 1}
      aria-colcount={lanes.count + 1}
      aria-multiselectable
      aria-busy={cache.busy}
      aria-activedescendant={cursorIsDrawn ? cellId(at.row, at.lane) : undefined}
      onKeyDown={onKeyDown}
      onScroll={onScroll}
      onWheel={onWheel}
      onPointerDown={({ pointerType }) => {
        gesture.byTouch = pointerType === "touch";
      }}
    >
      <div class="grid-extent" style={{ width: `${across.extent}px`, height: `${down.extent}px` }}>
        <div class="grid-view" style={{ width: `${size.width}px`, height: `${size.height}px` }}>
          <div
            role="row"
            class="grid-head"
            aria-rowindex={1}
            style={{ height: `${headHeight}px` }}
            onPointerDownCapture={() => setOnTitles(true)}
            onPointerLeave={() => setOnTitles(false)}
          >
            <div role="columnheader" class="row-number" aria-colindex={1}>
              row
            </div>
            <div class="lanes" style={shift}>
              {drawn.map((place) => {
                const lane = lanes.lane(place.band, place.offset);
                return (
                  <Header
                    key={lane.name}
                    lane={lane}
                    width={place.width}
                    order={sort?.column === lane.name ? order : undefined}
                    onSort={
                      onSort && !lane.band.column.items && !lane.band.media
                        ? () => onSort(lane.name)
                        : undefined
                    }
                    onResize={(width) => setWidth(dragged, lane.band, width)}
                  >
                    {inView(place) && overview?.(lane)}
                  </Header>
                );
              })}
            </div>
          </div>
          <div role="rowgroup" style={{ marginTop: `${firstRow * rowHeight - down.offset}px` }}>
            {positions.map((row, y) => (
              <div
                key={row}
                role="row"
                class="grid-row"
                aria-rowindex={row + 2}
                aria-selected={inRuns(marked.value, row)}
                onClick={(event) => onRowClick(row, event)}
              >
                <RowNumber cell={numbers[y]} canOpen={Boolean(onOpen)} />
                <div class="lanes" style={shift}>
                  {drawn.map((place, x) => (
                    <GridCell
                      key={place.band.first + place.offset}
                      cell={cells[x]?.[y]}
                      band={place.band}
                      offset={place.offset}
                      width={place.width}
                      id={cellId(row, place.band.first + place.offset)}
                      isCursor={isCursor(row, place)}
                      isEdited={isEdited?.(
                        Number(numbers[y]?.text),
                        lanes.lane(place.band, place.offset),
                      )}
                    >
                      {isPictures(place.band.media) && inView(place) && (
                        <Thumbnail
                          thumbnails={thumbnails}
                          media={place.band.media}
                          row={row}
                          side={rowHeight - 8}
                        />
                      )}
                    </GridCell>
                  ))}
                </div>
              </div>
            ))}
          </div>
        </div>
      </div>
    </div>
  );
  return (
    <>
      {grid}
      {failure && <RetryBar message={failure.text} retry={() => cache.retry()} />}
    </>
  );
}
