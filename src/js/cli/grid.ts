// Text in columns, measured in the cells of a terminal.
import widthOf from "string-width";
import { printable } from "../printable.js";

export { widthOf };

/** No cell is wider than this, however much room there is. */
export const WIDEST = 80;
/** Columns are left out rather than cut to less than this. */
const NARROWEST = 16;
const GAP = "  ";

interface GridColumn {
  heading: string[];
  cells: string[];
  /** Numbers and times are set to the right, and never cut. */
  isFigures?: boolean;
}

const graphemes = new Intl.Segmenter();

/** The terminal's width. A pipe has none, unless `COLUMNS` gives it one. */
export function terminalWidth(): number {
  return process.stdout.columns || Number(process.env.COLUMNS) || Infinity;
}

/** Printable text of at most this width, which ends in an ellipsis if it was cut. */
export function cut(text: string, width: number): string {
  const whole = printable(text);
  if (widthOf(whole) <= width) return whole;
  let [kept, room] = ["", width - 1];
  for (const { segment } of graphemes.segment(whole)) {
    room -= widthOf(segment);
    if (room < 0) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** The lines of as many of the first columns as fit in a width, and how many those are. */
export function grid(columns: GridColumn[], width: number): { lines: string[]; shown: number } {
  const measured = columns.map(({ heading, cells, isFigures }) => {
    const most = Math.min(WIDEST, widest([...heading, ...cells]));
    const least = Math.max(Math.min(most, NARROWEST), isFigures ? widest(cells) : 0);
    return { texts: [...heading, ...cells], isFigures, most, least };
  });
  let room = width + GAP.length;
  const fitting = measured.filter(({ least }, position) => {
    room -= least + GAP.length;
    return room >= 0 || position === 0;
  });

  const widthsAt = (cap: number) =>
    fitting.map(({ least, most }) => Math.max(least, Math.min(most, cap)));
  const fits = (cap: number) =>
    widthsAt(cap).reduce((sum, own) => sum + own + GAP.length, 0) <= width + GAP.length;
  let cap = WIDEST;
  while (cap > NARROWEST && !fits(cap)) cap--;

  const widths = widthsAt(cap);
  const padded = fitting.map(({ texts, isFigures }, position) =>
    texts.map((text) => pad(text, widths[position] as number, isFigures)),
  );
  const line = (_: string, row: number) => padded.map((texts) => texts[row]).join(GAP);
  return { lines: padded[0]?.map(line).map((text) => text.trimEnd()) ?? [], shown: fitting.length };
}

function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(printable(text))), 0);
}

function pad(text: string, width: number, toRight: boolean | undefined): string {
  const shown = cut(text, width);
  const spaces = " ".repeat(Math.max(0, width - widthOf(shown)));
  return toRight ? spaces + shown : shown + spaces;
}
