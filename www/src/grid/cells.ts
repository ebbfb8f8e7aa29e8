/** Values as the text of cells. */
import { type CallOptions, type Index, type Plain, type Table, toList } from "deckle";
import { describeStored } from "../media/describe";
import { readStored } from "../media/stored";
import { type Band, type Lane, planeAxes } from "../state/lanes";
import type { Media } from "../state/media";
import { formatRough } from "../text/format";
import { summarizeTurns } from "../text/turns";
import { fieldHints, formatValue, rowHint } from "../text/values";

export interface Cell {
  text: string;
  missing?: boolean;
  /** The item count of a ragged cell. */
  size?: number;
  failed?: boolean;
}

/** A `preview` holds only a ragged row's first items, and sums up a picture, a sound or a chat. */
type CellOptions = CallOptions & { preview?: boolean };

const PREVIEW_ITEMS = 8;
const PREVIEW_WIDTH = 6;
const FIGURE_DIGITS = 5;

/** Pictures and sounds are read one row at a time, so `one` has only one. */
async function readSummary(one: Table, media: Media, call: CallOptions): Promise<Cell> {
  const value = await readStored(one, media, call);
  const [size] = media.isList ? await one.sizes(media.column.name, call) : [];
  const text = size === 0 ? "[]" : describeStored(value, media.meaning);
  return { text, missing: value === null, size };
}

/** Each row's cells in some lanes of a band or, without `lanes`, in all of its planes. */
export async function readCells(
  rows: Table,
  { column, plane, isSize, isFigure, media }: Band,
  lanes: { start: number; stop: number } | undefined,
  { preview, ...call }: CellOptions,
): Promise<Cell[][]> {
  if (isSize) return Array.from(await rows.sizes(undefined, call), (size) => [{ text: `${size}` }]);
  if (media && preview) return [[await readSummary(rows, media, call)]];
  const read = async (axes?: Index[]) => {
    const values = await rows.read(column.name, { axes, ...call });
    return { list: toList(values) as Plain[], fields: fieldHints(values) };
  };

  if (plane) {
    const { list, fields } = await read(lanes && planeAxes(plane, lanes));
    const hint = { ...column, shape: [], fields };
    return list.map((row) =>
      ([row] as unknown[]).flat(column.shape.length - 1).map((value) => ({
        text: formatValue(value as Plain, hint),
        missing: value === null,
      })),
    );
  }
  const sizes = column.items && (await rows.sizes(column.name, call));
  const cut = column.items?.shape.map((_, axis) => ({
    stop: axis ? PREVIEW_WIDTH : PREVIEW_ITEMS,
  }));
  const { list, fields } = await read(preview ? cut : undefined);
  const spell = (value: Plain, size?: number) => {
    const isChat = column.meaning?.kind === "chat" && Array.isArray(value);
    if (preview && isChat) return summarizeTurns(value);
    if (preview && isFigure && typeof value === "number") return formatRough(value, FIGURE_DIGITS);
    return formatValue(value, { ...rowHint(column, size), fields });
  };
  return list.map((value, row) => [
    {
      text: spell(value, sizes?.[row]),
      missing: value === null,
      size: value === null ? undefined : sizes?.[row],
    },
  ]);
}

/** The cell of a table with one row. */
export async function readCell(one: Table, { band, offset }: Lane, options: CellOptions) {
  const [cells] = await readCells(one, band, { start: offset, stop: offset + 1 }, options);
  return cells?.[0];
}
