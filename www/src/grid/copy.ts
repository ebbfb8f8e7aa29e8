import type { CallOptions, Form, Table } from "deckle";
import type { Band, Lanes } from "../state/lanes";
import { countRuns, type Run, rowsIn } from "../state/rows";
import type { Store } from "../state/store";
import { borrow } from "../state/tables";
import { elementsPerRow, isNumber } from "../text/dtypes";
import { formatCount, plural } from "../text/format";
import { readCells } from "./cells";

const MOST_VALUES = 2_000_000;

/** Text as a spreadsheet takes it: one cell, and never a formula. */
function textCell(text: string): string {
  const inert = /^[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  return /[\t\r\n]|^"/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function checkSize(values: number): void {
  if (values <= MOST_VALUES) return;
  throw new Error(`Copying takes up to ${formatCount(MOST_VALUES)} values. Download these rows.`);
}

const copiedOf = (bands: readonly Band[]) => bands.filter(({ isExtra }) => !isExtra);

/** The cells of one copied row, which has every plane of each array. */
const widthOf = ({ bands }: Lanes) =>
  copiedOf(bands).reduce((sum, { plane, column }) => sum + (plane ? elementsPerRow(column) : 1), 0);

function titlesOf(lanes: Lanes, band: Band): string[] {
  const { name, shape, axes } = band.column;
  if (!band.plane || shape.length === 2) return lanes.of(band).map(({ title }) => title);
  const along = (length: number, axis: number) =>
    Array.from({ length }, (_, k) => `[${axes?.[axis]?.labels?.[k] ?? k}]`);
  return shape
    .slice(1)
    .map((length, k) => along(length, k + 1))
    .reduce((titles, ends) => titles.flatMap((title) => ends.map((end) => title + end)), [name]);
}

/** A pasted class or enum should be its number, as in an export. */
function unnamed<F extends Form>(form: F): F {
  const items = form.items && unnamed(form.items);
  return { ...form, items, members: undefined, meaning: undefined };
}

async function toTsv(rows: Table, lanes: Lanes, call: CallOptions): Promise<string> {
  let values = rows.length * widthOf(lanes);
  const header: string[] = [];
  const lines: string[][] = Array.from({ length: rows.length }, () => []);
  for (const band of copiedOf(lanes.bands)) {
    const { name, dtype, items } = band.column;
    if (items) {
      values += elementsPerRow(items) * (await rows.sizes(name, call)).reduce((a, b) => a + b, 0);
      checkSize(values);
    }
    for (const title of titlesOf(lanes, band)) header.push(textCell(title));
    const plain = { ...band, column: unnamed(band.column) };
    const block = await readCells(rows, plain, undefined, call);
    for (const [row, cells] of block.entries()) {
      for (const { text, missing } of cells) {
        lines[row]?.push(missing ? "" : isNumber(dtype) ? text : textCell(text));
      }
    }
  }
  return [header, ...lines].map((cells) => `${cells.join("\t")}\n`).join("");
}

/** Copies rows as TSV, with a header, whole ragged cells and all planes. */
export async function copyRows(
  { runTask, copyText }: Store,
  table: Table,
  lanes: Lanes,
  runs: readonly Run[],
): Promise<void> {
  await runTask("Copying", async (call) => {
    checkSize(countRuns(runs) * widthOf(lanes));
    const rows = rowsIn(table, runs, call);
    await copyText(
      borrow(rows, (picked) => toTsv(picked, lanes, call)),
      `${plural(countRuns(runs), "row")} as TSV`,
    );
  });
}
