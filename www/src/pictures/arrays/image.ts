/** Images out of an array, and the one scale of brightness that they share. */
import type { CallOptions, Column, Table } from "deckle";
import { elementsPerRow } from "../../text/dtypes";
import { imagesOf } from "../choices";
import { channelRange, colourOf, toByte } from "../colours";
import { clamp, extent, type Range, union } from "../plot/range";
import { spread } from "../rows";
import { paint } from "./Cells";
import { type Plane, readPlane, readReshaped } from "./plane";

export const FULL_SIDE = 2048;
/** The shared scale is taken from as many images as hold this many values, within the bounds. */
const SAMPLE = { values: 4_000_000, least: 4, most: 64 };

/** Whether the whole array is one image, rather than each row. */
export const isOneImage = (column: Column) => imagesOf(column)?.y === 0;

export function readImage(
  table: Table,
  column: Column,
  row: number,
  most: number,
  call: CallOptions,
) {
  const { shape = column.shape, y = 1, x = 2, channel } = imagesOf(column) ?? {};
  const cut = { y, x, channel, at: shape.map((_, axis) => (axis ? 0 : row)) };
  return `${shape}` === `${column.shape}`
    ? readPlane(table, column, cut, { most, isImage: true }, call)
    : readReshaped(table, { ...column, shape }, cut, most, call);
}

/** The values of black and of white for every image, and how many images set them if not all did. */
export async function readBrightness(whole: Table, column: Column, call: CallOptions) {
  const wanted = clamp(SAMPLE.values / elementsPerRow(column), SAMPLE.least, SAMPLE.most);
  const rows = isOneImage(column) ? [0] : spread(whole.length, wanted);
  let seen: Range | undefined;
  for (const row of rows) {
    const { elements } = await readImage(whole, column, row, FULL_SIDE, call);
    seen = union(seen, extent(elements.numbers));
    // Bytes that are more than a mask can have no other scale.
    if (column.dtype === "uint8" && seen && seen[1] > 1)
      return { range: channelRange("uint8", seen) };
  }
  const { shape = [], channel = -1 } = imagesOf(column) ?? {};
  const isColour = (shape[channel] ?? 1) > 1;
  const [dark, full] = channelRange(column.dtype, seen);
  // Other grey values, such as depths or classes, seldom fill their type.
  const range: Range = !isColour && full > 1 && seen ? seen : [dark, full];
  return { range, sample: rows.length < whole.length ? rows.length : undefined };
}

/** A pixel that is missing or NaN is left clear. */
export function paintImage(plane: Plane, range: Range): ImageData {
  const { elements, indexOf, channels } = plane;
  return paint(plane, (i, j) => {
    const byte = (channel: number) =>
      toByte(elements.numbers[indexOf(i, j, channel)] as number, range);
    const [red, green, blue] =
      channels < 3 ? [byte(0), byte(0), byte(0)] : [byte(0), byte(1), byte(2)];
    if (Number.isNaN(red + green + blue)) return 0;
    return colourOf(red, green, blue, channels === 4 ? byte(3) : 255);
  });
}
