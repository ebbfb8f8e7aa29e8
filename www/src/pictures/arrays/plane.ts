import type { CallOptions, Column, Index, Table } from "deckle";
import { borrow } from "../../state/tables";
import { type Elements, readElements } from "../elements";
import { strideFor } from "../plot/range";

/** Two axes of an array, and a place on the others. Axis 0 is the table's rows. */
export interface Cut {
  y: number;
  x: number;
  /** An axis to read whole, such as an image's channels. */
  channel?: number;
  /** The position on every other axis. */
  at: readonly number[];
}

/** The positions that were read along one axis: every `step`th, from 0. */
export interface Side {
  length: number;
  step: number;
}

export interface Plane {
  cut: Cut;
  x: Side;
  y: Side;
  channels: number;
  elements: Elements;
  /** Where among the elements the cell in column `i` and row `j` is. */
  indexOf(i: number, j: number, channel?: number): number;
}

/** Two axes of an array, thinned to at most `most` positions each. Images keep their proportions. */
export async function readPlane(
  table: Table,
  column: Column,
  cut: Cut,
  { most, isImage }: { most: number; isImage?: boolean },
  call: CallOptions,
): Promise<Plane> {
  const lengthOf = (axis: number) => column.shape[axis] ?? 1;
  const longest = Math.max(lengthOf(cut.x), lengthOf(cut.y));
  const sides = column.shape.map((length, axis): Side | undefined => {
    if (axis === cut.channel) return { length, step: 1 };
    if (axis !== cut.x && axis !== cut.y) return undefined;
    const step = strideFor(isImage ? longest : length, most);
    return { length: Math.ceil(length / step), step };
  });
  const [rows = 0, ...axes] = sides.map(
    (side, axis): Index => (side ? { step: side.step } : (cut.at[axis] ?? 0)),
  );
  const elements = await borrow(table.select(rows, call), (picked) =>
    readElements(picked, column.name, axes, call),
  );

  const sideOf = (axis = sides.length) => sides[axis] ?? { length: 1, step: 1 };
  const strideOf = (axis = sides.length) =>
    sides.slice(axis + 1).reduce((product, side) => product * (side?.length ?? 1), 1);
  const [across, down, deep] = [strideOf(cut.x), strideOf(cut.y), strideOf(cut.channel)];
  return {
    cut,
    x: sideOf(cut.x),
    y: sideOf(cut.y),
    channels: sideOf(cut.channel).length,
    elements,
    indexOf: (i, j, channel = 0) => i * across + j * down + channel * deep,
  };
}

/** An image whose row is stored in another shape than `shape`. It is read whole, and then thinned. */
export async function readReshaped(
  table: Table,
  { name, shape }: Column,
  cut: Cut,
  most: number,
  call: CallOptions,
): Promise<Plane> {
  const elements = await borrow(table.select(cut.at[0] ?? 0, call), (one) =>
    readElements(one, name, [], call),
  );
  const lengthOf = (axis = shape.length) => shape[axis] ?? 1;
  const strideOf = (axis = shape.length) => shape.slice(axis + 1).reduce((a, b) => a * b, 1);
  const step = strideFor(Math.max(lengthOf(cut.x), lengthOf(cut.y)), most);
  const sideOf = (axis: number) => ({ length: Math.ceil(lengthOf(axis) / step), step });
  const [across, down, deep] = [strideOf(cut.x), strideOf(cut.y), strideOf(cut.channel)];
  return {
    cut,
    x: sideOf(cut.x),
    y: sideOf(cut.y),
    channels: lengthOf(cut.channel),
    elements,
    indexOf: (i, j, channel = 0) => step * (i * across + j * down) + channel * deep,
  };
}

/** The position on every axis of the cell in column `i` and row `j`. */
export const positionOf = ({ cut, x, y }: Plane, i: number, j: number) =>
  cut.at.with(cut.x, i * x.step).with(cut.y, j * y.step);

export const positionsOf = ({ length, step }: Side) => Array.from({ length }, (_, k) => k * step);
