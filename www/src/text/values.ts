/** The values of a file, spelled exactly. */

import type { DType, Form, NumberArray, Plain, Scalar, Values } from "deckle";
import { isFloat } from "./dtypes.js";
import { formatDatetime, formatDuration } from "./times.js";

/** Significand bits and the least normal exponent of each float type narrower than a number. */
const NARROW: Partial<Record<DType, [number, number]>> = {
  float16: [11, -14],
  bfloat16: [8, -126],
  float32: [24, -126],
  complex64: [24, -126],
};

function roundToEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 ? nearest - 1 : nearest;
}

/** The shortest decimal that reads back as `value` in its own type, as NumPy prints it. */
export function formatFloat(value: number, dtype: DType): string {
  if (Number.isNaN(value)) return "NaN";
  if (value < 0 || Object.is(value, -0)) return `-${formatFloat(-value, dtype)}`;
  if (value === Infinity) return "inf";
  let shortest = value;
  const [bits, leastExponent] = NARROW[dtype] ?? [];
  if (bits && leastExponent && value) {
    const spacingAt = (x: number) =>
      2 ** (Math.max(Math.floor(Math.log2(x)), leastExponent) + 1 - bits);
    for (let digits = 9; digits > 0; digits--) {
      const candidate = Number(value.toPrecision(digits));
      const spacing = spacingAt(candidate);
      if (roundToEven(candidate / spacing) * spacing === value) shortest = candidate;
    }
  }
  if (shortest && (shortest < 1e-4 || shortest >= 1e16)) return shortest.toExponential();
  return Number.isInteger(shortest) ? `${shortest}.0` : `${shortest}`;
}

export const isRecord = (value: Plain | NumberArray | undefined): value is Record<string, Plain> =>
  typeof value === "object" && !!value && !Array.isArray(value) && !ArrayBuffer.isView(value);

/** One element, exactly. */
export function formatScalar(value: Scalar, dtype: DType, zone?: string): string {
  if (value === null) return "null";
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value instanceof Uint8Array) {
    return `0x${Array.from(value, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  }
  if (dtype.startsWith("datetime")) return formatDatetime(BigInt(value), dtype, zone);
  if (dtype.startsWith("timedelta")) return formatDuration(BigInt(value), dtype);
  const whole = typeof value === "bigint" || (!isFloat(dtype) && Number.isInteger(value));
  return whole ? `${value}` : formatFloat(value, dtype);
}

export type ElementType = Pick<Form, "dtype" | "zone" | "members" | "meaning">;

function nameOf(value: Scalar, { members, meaning }: ElementType): string | undefined {
  if (value === null) return undefined;
  if (meaning?.kind === "class") return meaning.names[Number(value)];
  return members?.find((other) => other.value === value)?.name;
}

/** One element, with its name if it is a class or a member of an enum. */
export function formatElement(value: Scalar, type: ElementType): string {
  const text = formatScalar(value, type.dtype, type.zone);
  const name = nameOf(value, type);
  return name ? `${name} (${text})` : text;
}

/** What is known of a nested value's type: `shape` is the value's own, without a row axis. */
interface Hint extends ElementType {
  shape?: readonly number[];
  items?: Form;
  /** For records at any depth of lists: a form does not give their fields' types. */
  fields?: Record<string, Hint>;
}

/** The hint for each field of the records in some values. */
export function fieldHints(values: Values): Hint["fields"] {
  if (values.kind === "ragged") return fieldHints(values.values);
  if (values.kind !== "record") return undefined;
  const hintOf = (field: Values, rank: number): Hint =>
    field.kind === "ragged"
      ? { ...hintOf(field.values, 1), shape: [0, ...field.values.shape.slice(1)] }
      : { dtype: field.dtype, shape: field.shape.slice(rank), fields: fieldHints(field) };
  return Object.fromEntries(
    Object.entries(values.fields).map(([name, field]) => [
      name,
      hintOf(field, values.shape.length),
    ]),
  );
}

/** The hint for one row of values of this form, which has `size` items if it is ragged. */
export function rowHint(form: Form, size = 0): Hint {
  const { shape, ...element } = form.items ?? form;
  return { ...element, shape: [...(form.items ? [size] : []), ...shape.slice(1)] };
}

/** A value on one line. A list that is shorter than its shape says ends with an ellipsis. */
export function formatValue(value: Plain, hint: Hint = { dtype: "object" }, inner = false): string {
  const { dtype, shape = [], items, fields } = hint;
  if (Array.isArray(value)) {
    if (!shape.length && dtype.startsWith("complex")) {
      const [real, imaginary = ""] = value.map((part) => formatFloat(Number(part), dtype));
      return `${real}${imaginary.startsWith("-") ? "" : "+"}${imaginary}j`;
    }
    const next =
      !shape.length && items
        ? { ...items, shape: items.shape.slice(1), fields }
        : { ...hint, shape: shape.slice(1) };
    const parts = value.map((part) => formatValue(part, next, true));
    if (value.length < (shape[0] ?? 0)) parts.push("…");
    return `[${parts.join(", ")}]`;
  }
  if (isRecord(value)) {
    const parts = Object.entries(value).map(
      ([name, field]) => `${name}: ${formatValue(field, fields?.[name], true)}`,
    );
    return `{${parts.join(", ")}}`;
  }
  return inner && typeof value === "string" ? JSON.stringify(value) : formatElement(value, hint);
}
