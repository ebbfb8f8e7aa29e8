/** Whole columns in one short cell each, for views that show a few rows outside a grid. */
import { type CallOptions, type Column, type Plain, type Table, toList } from "deckle";
import { isPictures, mediaOf } from "../state/media";
import { borrow } from "../state/tables";
import { fieldHints, formatValue, rowHint } from "../text/values";
import { type Cell, readCells } from "./cells";

const FIRST_ELEMENTS = 4;

/** A cell for each of `rows`. Pictures have none, since their thumbnails read them. */
export async function readPreviews(rows: Table, column: Column, call: CallOptions) {
  const media = mediaOf(column);
  const read = async (some: Table) => {
    const band = { column, media, first: 0, count: 1 };
    return (await readCells(some, band, undefined, { preview: true, ...call })).flat();
  };
  const cells: Cell[] = [];
  if (isPictures(media)) return cells;
  if (media) {
    for (let row = 0; row < rows.length; row++) {
      cells.push(...(await borrow(rows.select(row, call), read)));
    }
    return cells;
  }
  if (column.items || column.shape.length === 1) return read(rows);
  const axes = column.shape.slice(1).map(() => ({ stop: FIRST_ELEMENTS }));
  const values = await rows.read(column.name, { axes, ...call });
  const hint = { ...rowHint(column), fields: fieldHints(values) };
  return (toList(values) as Plain[]).map((value): Cell => ({ text: formatValue(value, hint) }));
}
