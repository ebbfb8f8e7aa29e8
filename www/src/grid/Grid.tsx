// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot be drawn in part
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus for its cells
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid takes the keys for its rows
import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";
import { Thumbnail } from "../media/Thumbnail";
import type { Lane } from "../state/lanes";
import { isPictures } from "../state/media";
import { inRuns } from "../state/rows";
import { useStore } from "../state/store";
import { useSize } from "../ui/useSize";
import { Header } from "./Header";
import { RetryBar } from "./RetryBar";
import { GridCell, RowNumber } from "./Row";
import { useCells } from "./useCells";
import { type CursorProps, useCursor } from "./useCursor";
import { useScrolling } from "./useScrolling";
import { useWidths } from "./useWidths";
import { CHARACTER, lanesBetween, type PlacedLane } from "./widths";

const ROW_HEIGHT = 26;
const PICTURE_ROW_HEIGHT = 60;
/** Lanes this near the view are drawn too, so that a table of ordinary width is whole. */
const MARGIN = 900;

interface Props extends CursorProps {
  label: string;
  sort?: { column: string; descending: boolean };
  onSort?(column: string): void;
  /** Whether a cell was edited, given the number of its row. */
  isEdited?(number: number, lane: Lane): boolean;
  /** What goes under the title of each lane in view. */
  overview?(lane: Lane): ComponentChildren;
  /** Set to take the shape of a main grid that is yet to come, whose row numbers have these digits. */
  standsIn?: { digits: number };
}

/** Draws only the cells in view, over a table of any size. */
export function Grid(props: Props) {
  const {
    label,
    table,
    lanes,
    cursor,
    marked,
    sort,
    onSort,
    onOpen,
    isEdited,
    overview,
    standsIn,
  } = props;
  const store = useStore();
  const scale = store.textScale.value;
  const element = useRef<HTMLDivElement>(null);
  const gridId = useId();
  const cellId = (row: number, lane: number) => `${gridId}-${row}-${lane}`;
  const size = useSize(element);
  const { cache, thumbnails, redraw } = useCells(table, lanes);
  const widths = useWidths(lanes, scale, redraw);
  const { placed, total } = widths;

  const hasPictures = lanes.bands.some(({ media }) => isPictures(media));
  const rowHeight = Math.round((hasPictures ? PICTURE_ROW_HEIGHT : ROW_HEIGHT) * scale);
  const headHeight = Math.round((overview || standsIn ? 92 : 44) * scale);
  const digits = Math.max(standsIn?.digits ?? 3, `${table.length}`.length, widths.digits);
  const gutter = Math.ceil(digits * CHARACTER * scale) + (onOpen || standsIn ? 36 : 20);
  const wheelUnits = { line: rowHeight, page: size.height };
  const { down, across, handlers } = useScrolling(element, wheelUnits, redraw);
  down.resize(headHeight + table.length * rowHeight, size.height);
  across.resize(gutter + total, size.width);

  const firstRow = Math.floor(down.offset / rowHeight);
  const page = Math.max(1, Math.floor((size.height - headHeight) / rowHeight));
  const right = across.offset + size.width - gutter;
  const drawn = lanesBetween(placed, across.offset - MARGIN, right + MARGIN);
  const inView = ({ left, width }: PlacedLane) => left < right && left + width > across.offset;
  const shift = { marginLeft: `${(drawn[0]?.left ?? 0) - across.offset}px` };

  cache.beginFrame();
  const positions = Array.from(
    { length: Math.max(0, Math.min(page + 2, table.length - firstRow)) },
    (_, k) => firstRow + k,
  );
  const numbers = positions.map((row) => cache.get(row));
  const cellsOf = (place: PlacedLane) => {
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
    for (const [k, place] of drawn.entries()) {
      const isPassed = place.left + place.width <= across.offset;
      if (!isPassed) widths.fitLane(place, cells[k]);
    }
    widths.fitRowNumbers(numbers, digits);
  });

  const { at, onKeyDown, onRowClick } = useCursor(props, {
    page,
    scrollBy: (rows) =>
      element.current && down.moveTo(element.current, down.offset + rows * rowHeight),
    focus: () => element.current?.focus({ preventScroll: true }),
  });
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

  const isCursor = (row: number, { band, offset }: PlacedLane) =>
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
      {...handlers}
    >
      <div class="grid-extent" style={{ width: `${across.extent}px`, height: `${down.extent}px` }}>
        <div class="grid-view" style={{ width: `${size.width}px`, height: `${size.height}px` }}>
          <div
            role="row"
            class="grid-head"
            aria-rowindex={1}
            style={{ height: `${headHeight}px` }}
            onPointerDownCapture={() => widths.hold(true)}
            onPointerLeave={() => widths.hold(false)}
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
                    onResize={(width) => widths.drag(lane.band, width)}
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
