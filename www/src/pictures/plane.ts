import type { CallOptions, Column, Index, Table } from "deckle";
import { borrow } from "../state/tables";
import { readNumbers, strideFor } from "./numbers";

interface Cut {
  y: number;
  x: number;
  /** An axis to read whole, such as an image's channels. */
  channel?: number;
  /** The position on every other axis. */
  at: readonly number[];
}

/** Two axes of an array, thinned to at most `most` positions each. */
export async function readPlane(
  table: Table,
  column: Column,
  cut: Cut,
  most: number,
  call: CallOptions,
) {
  const steps = column.shape.map((length) => strideFor(length, most));
  const isFree = (axis: number) => [cut.y, cut.x, cut.channel].includes(axis);
  const [rows = 0, ...axes] = steps.map(
    (step, axis): Index => (isFree(axis) ? { step } : (cut.at[axis] ?? 0)),
  );
  const numbers = await borrow(table.select(rows, call), (picked) =>
    readNumbers(picked, column.name, axes, call),
  );
  const shape = column.shape.map((length, axis) =>
    isFree(axis) ? Math.ceil(length / (steps[axis] ?? 1)) : 1,
  );
  const along = (axis = shape.length) => ({
    length: shape[axis] ?? 1,
    step: steps[axis] ?? 1,
    stride: shape.slice(axis + 1).reduce((a, b) => a * b, 1),
  });
  const [x, y, channels] = [along(cut.x), along(cut.y), along(cut.channel)];
  const get = (i: number, j: number, channel = 0) =>
    numbers[i * x.stride + j * y.stride + channel * channels.stride] ?? Number.NaN;
  return { numbers, x, y, channels: channels.length, get };
}
