// A column's values as short text. Each value is spelled as on the page.
import {
  type CallOptions,
  type Column,
  type Form,
  type Plain,
  type Table,
  toList,
  type Values,
} from "deckle";
import {
  fieldHints,
  formatBytes,
  formatCount,
  formatScalar,
  formatValue,
  isRecord,
  rowHint,
} from "./from-page.js";
import { WIDEST } from "./grid.js";

/** With their commas, this many elements overfill the widest cell. */
const MOST_ELEMENTS = Math.ceil(WIDEST / 3) + 1;
/** Longer bytes are told by their size. */
const MOST_BYTES = 16;
/** The digits of a float within a list. */
const LIST_DIGITS = 4;

/** Each row's value on one line. Of a list or a tensor, only the start is read. */
export async function shortCells(
  table: Table,
  column: Column,
  call: CallOptions,
): Promise<string[]> {
  if (column.kind === "sparse") return sparseCells(await table.read(column.name, call), column);
  const sizes = column.items && (await table.sizes(column.name, call));
  const rank = column.shape.length - 1 + (column.items?.shape.length ?? 0);
  const axes = rank > 0 ? Array(rank).fill({ stop: MOST_ELEMENTS }) : undefined;
  const values = await table.read(column.name, { ...call, axes });
  const hint = { ...rowHint(column), fields: fieldHints(values) };
  return (toList(values) as Plain[]).map((value, row) => {
    const summary = mediaSummary(value, column);
    if (summary) return summary;
    const size = sizes && value !== null ? `(${formatCount(sizes[row] as number)}) ` : "";
    return size + shortText(value, hint);
  });
}

/** One value on one line, which is cut only past the width of any cell. */
export function shortText(value: Plain, hint?: Parameters<typeof formatValue>[1]): string {
  if (value instanceof Uint8Array && value.length > MOST_BYTES) {
    return `(${formatBytes(value.length)}) ${formatScalar(value.subarray(0, 4), "bytes")}…`;
  }
  const text = formatValue(shortened(value, false), hint);
  return text.replace(/[\n\r\t]/g, (space) => JSON.stringify(space).slice(1, -1));
}

function shortened(value: Plain, isInList: boolean): Plain {
  if (Array.isArray(value)) return value.slice(0, MOST_ELEMENTS).map((own) => shortened(own, true));
  if (value instanceof Uint8Array) return value.subarray(0, WIDEST);
  if (isRecord(value)) {
    const fields = Object.entries(value).map(([name, own]) => [name, shortened(own, isInList)]);
    return Object.fromEntries(fields);
  }
  if (typeof value === "string" && value.length > 8 * WIDEST)
    return `${value.slice(0, 8 * WIDEST)}…`;
  const isLong = isInList && typeof value === "number" && !Number.isInteger(value);
  if (!isLong) return value;
  return Math.abs(value) < 10 ** LIST_DIGITS
    ? Number(value.toPrecision(LIST_DIGITS))
    : Math.round(value);
}

function mediaSummary(value: Plain, { meaning }: Form): string | undefined {
  if (value === null || (meaning?.kind !== "image" && meaning?.kind !== "audio")) return undefined;
  if (meaning.kind === "image" && meaning.shape) return `image ${meaning.shape.join("×")}`;
  const file = isRecord(value) ? value.bytes : value;
  return file instanceof Uint8Array ? `${meaning.kind}, ${formatBytes(file.length)}` : undefined;
}

/** Such as `(2) {CD3E: 1.0, CD4: 3.0}`: the count of stored entries, and the first of them. */
function sparseCells(values: Values, column: Column): string[] {
  if (values.kind !== "sparse") return (toList(values) as Plain[]).map((value) => shortText(value));
  const { pointers, indices, data, dtype } = values;
  const parts = dtype.startsWith("complex") ? 2 : 1;
  const labels = column.axes?.[1]?.labels;
  return Array.from(pointers.subarray(1), (end, row) => {
    const start = pointers[row] as number;
    const shown = indices.subarray(start, Math.min(end, start + MOST_ELEMENTS));
    const stored = data.slice(start * parts, (start + shown.length) * parts);
    const numbers = toList({
      kind: "dense",
      dtype,
      shape: [shown.length],
      data: stored,
    }) as Plain[];
    const entries = Array.from(shown, (index, k) => {
      const number = formatValue(shortened(numbers[k] as Plain, true), { dtype });
      return `${labels?.[index] ?? index}: ${number}`;
    });
    return `(${formatCount(end - start)}) {${entries.join(", ")}}`;
  });
}
