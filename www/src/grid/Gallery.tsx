// biome-ignore-all lint/a11y/useFocusableInteractive: the gallery keeps the focus for its tiles
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the gallery takes the keys for its tiles
import { batch } from "@preact/signals";
import type { Table } from "deckle";
import { useEffect, useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Thumbnail } from "../media/Thumbnail";
import type { Lane, Lanes } from "../state/lanes";
import type { Media } from "../state/media";
import { inRuns, runBetween, toggleRow } from "../state/rows";
import { useStore } from "../state/store";
import { useSize } from "../ui/useSize";
import { RetryBar } from "./RetryBar";
import { ScrollAxis } from "./scroll";
import { useCells } from "./useCells";

const SIDE = 132;
const PADDING = 16;
const CAPTION_HEIGHT = 22;
const LONGEST_CAPTION = 400;

interface Props {
  table: Table;
  lanes: Lanes;
  media: Media;
  caption?: Lane;
  /** Is told of F2. */
  onEdit(): void;
  /** Whether a cell was edited, given the number of its row. */
  isEdited?(number: number, lane: Lane): boolean;
}

/** A tile for each row, of which only those in view are drawn. It shares the grid's cursor. */
export function Gallery({ table, lanes, media, caption, onEdit, isEdited }: Props) {
  const { textScale, cursor, marked, offerFocus, setDisplay } = useStore();
  const element = useRef<HTMLDivElement>(null);
  const id = useId();
  const size = useSize(element);
  const { cache, thumbnails, redraw } = useCells(table, lanes);
  const down = useMemo(() => new ScrollAxis("scrollTop"), []);

  const perLine = Math.max(1, Math.floor(size.width / (SIDE + PADDING)));
  const lineHeight = SIDE + PADDING + Math.round(CAPTION_HEIGHT * textScale.value);
  down.resize(Math.ceil(table.length / perLine) * lineHeight, size.height);
  const firstLine = Math.floor(down.offset / lineHeight);
  const first = firstLine * perLine;
  const stop = Math.min(
    table.length,
    Math.ceil((down.offset + size.height) / lineHeight) * perLine,
  );
  const at = Math.min(cursor.value.row, table.length - 1);

  cache.beginFrame();
  const tiles = Array.from({ length: Math.max(0, stop - first) }, (_, k) => ({
    row: first + k,
    number: cache.get(first + k),
    words: caption && cache.get(first + k, caption.band, caption.offset),
  }));
  const failure = tiles.flatMap(({ number, words }) => [number, words]).find((own) => own?.failed);

  useEffect(() => offerFocus(element.current), []);
  useLayoutEffect(() => void cache.load());
  useLayoutEffect(() => {
    const top = Math.floor(at / perLine) * lineHeight;
    if (element.current && size.height) down.reveal(element.current, top, top + lineHeight, 0);
    redraw();
  }, [cursor.value, perLine, size.height > 0]);

  function moveTo(row: number): void {
    const band = lanes.bands.find((own) => own.media?.column === media.column);
    const lane = band?.first ?? cursor.value.lane;
    cursor.value = { row: Math.max(0, Math.min(row, table.length - 1)), lane };
  }

  function open(row: number): void {
    moveTo(row);
    setDisplay({ panel: "cell" });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.max(1, Math.floor(size.height / lineHeight)) * perLine;
    const moves: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -perLine,
      ArrowDown: perLine,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    };
    const move = moves[event.key];
    if (event.altKey || !table.length) return;
    if (move) moveTo(at + move);
    else if (event.key === "Enter") open(at);
    else if (event.key === "F2") onEdit();
    else if (event.key === " ") marked.value = toggleRow(marked.value, at);
    else if (event.key === "Escape") marked.value = [];
    else return;
    event.preventDefault();
  }

  function onClick(row: number, event: MouseEvent): void {
    if (event.detail === 2) open(row);
    else if (event.ctrlKey || event.metaKey) marked.value = toggleRow(marked.value, row);
    else marked.value = [runBetween(event.shiftKey ? at : row, row)];
    moveTo(row);
  }

  function onScroll(): void {
    if (element.current) down.follow(element.current, false);
    redraw();
  }

  /** On a scaled axis the browser's own step would skip many lines. */
  function onWheel(event: WheelEvent): void {
    if (!element.current || event.ctrlKey || !down.isScaled) return;
    event.preventDefault();
    const unit = [1, lineHeight, size.height][event.deltaMode] ?? 1;
    down.moveTo(element.current, down.offset + Math.round(event.deltaY * unit));
    redraw();
  }

  const layout = {
    gridTemplateColumns: `repeat(${perLine}, minmax(0, 1fr))`,
    gridAutoRows: `${lineHeight}px`,
    translate: `0 ${firstLine * lineHeight - down.offset}px`,
  };
  return (
    <>
      <div
        ref={element}
        role="listbox"
        class="grid"
        tabIndex={0}
        aria-label="Gallery"
        aria-multiselectable
        aria-busy={cache.busy}
        aria-activedescendant={at >= first && at < stop ? `${id}-${at}` : undefined}
        onKeyDown={onKeyDown}
        onScroll={onScroll}
        onWheel={onWheel}
      >
        <div class="grid-extent" style={{ height: `${down.extent}px` }}>
          <div class="grid-view" style={{ height: `${size.height}px` }}>
            <div class="gallery-tiles" style={layout}>
              {tiles.map(({ row, number, words }) => (
                <div
                  key={row}
                  id={`${id}-${row}`}
                  role="option"
                  class={`gallery-tile ${row === at ? "cursor" : ""}`}
                  aria-selected={inRuns(marked.value, row)}
                  aria-posinset={row + 1}
                  aria-setsize={table.length}
                  onClick={(event) => batch(() => onClick(row, event))}
                >
                  <Thumbnail thumbnails={thumbnails} media={media} row={row} side={SIDE} />
                  <span
                    class={`gallery-caption clip ${caption && isEdited?.(Number(number?.text), caption) ? "edited" : ""}`}
                    title={words?.text.slice(0, LONGEST_CAPTION)}
                  >
                    <span class="muted">{number?.failed ? "?" : number?.text}</span>{" "}
                    {words?.text.slice(0, LONGEST_CAPTION)}
                  </span>
                </div>
              ))}
            </div>
          </div>
        </div>
      </div>
      {failure && <RetryBar message={failure.text} retry={() => cache.retry()} />}
    </>
  );
}
