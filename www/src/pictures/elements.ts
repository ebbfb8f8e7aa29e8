/** Values laid flat in C order: as numbers to draw, and exactly, to tell. */
import {
  type CallOptions,
  type DenseValues,
  type DType,
  type Index,
  type Meaning,
  type Scalar,
  type Table,
  toList,
  type Values,
} from "deckle";
import { isTime } from "../text/dtypes";
import { formatElement } from "../text/values";

export interface Elements {
  dtype: DType;
  /** The nearest float of each, or NaN where one is missing. */
  numbers: Float64Array;
  at(position: number): Scalar;
}

/** Without a list in between, which a million points would feel. */
function denseElements({ dtype, data, valid }: DenseValues): Elements {
  const isPlain = data instanceof Float32Array || data instanceof Float64Array;
  const at = (k: number) => {
    if (valid && !valid[k]) return null;
    return dtype === "bool" ? Boolean(data[k]) : (data[k] ?? null);
  };
  return isPlain && !valid
    ? { dtype, at, numbers: new Float64Array(data) }
    : listed(dtype, data.length, at);
}

export function listed(dtype: DType, length: number, at: Elements["at"]): Elements {
  const numbers = new Float64Array(length);
  for (let k = 0; k < length; k++) numbers[k] = Number(at(k) ?? Number.NaN);
  return { dtype, numbers, at };
}

function elementsOf(values: Values): Elements {
  const { dtype, shape } = values;
  if (values.kind === "ragged") return elementsOf(values.values);
  if (values.kind === "dense" && !isTime(dtype)) return denseElements(values);
  const list = [toList(values) as unknown].flat(shape.length) as Scalar[];
  return listed(dtype, list.length, (k) => list[k] ?? null);
}

export const readElements = async (
  table: Table,
  column: string,
  axes: Index[],
  call: CallOptions,
) => elementsOf(await table.read(column, { axes, ...call }));

export const readNumbers = async (...args: Parameters<typeof readElements>) =>
  (await readElements(...args)).numbers;

/** One element, as the grid spells it. */
export const spell = ({ at, dtype }: Elements, position: number, meaning?: Meaning) =>
  formatElement(at(position), { dtype, meaning });
