// A column's whole values as data, for JSON and for comparing.
import { type CallOptions, type Column, type Plain, type Table, toList, type Values } from "deckle";
import { formatScalar, innermost, isTime } from "./from-page.js";

/** Each row's whole value, with its times as text. */
export async function exactCells(table: Table, column: Column, call?: CallOptions) {
  const values = await table.read(column.name, call);
  return toList(withTimesAsText(values, innermost(column).zone)) as Plain[];
}

function withTimesAsText(values: Values, zone?: string): Values {
  switch (values.kind) {
    case "ragged":
      return { ...values, values: withTimesAsText(values.values, zone) };
    case "categorical":
      return { ...values, categories: withTimesAsText(values.categories, zone) };
    case "record": {
      const fields = Object.entries(values.fields).map(([name, own]) => [
        name,
        withTimesAsText(own),
      ]);
      return { ...values, fields: Object.fromEntries(fields) };
    }
  }
  if (values.kind !== "dense" || !isTime(values.dtype)) return values;
  const ticks = toList({ ...values, shape: [values.data.length] }) as (number | bigint | null)[];
  const data = ticks.map((tick) => formatScalar(tick, values.dtype, zone));
  return {
    ...values,
    dtype: "str",
    data,
    valid: Uint8Array.from(ticks, (tick) => Number(tick !== null)),
  };
}
