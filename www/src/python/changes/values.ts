/** A column's own values as Python: pasted, or in a JSON file beside the script if they are many. */
import { type CallOptions, type Form, type Plain, type Table, toList, type Values } from "deckle";
import { elementsPerRow, isFloat, isNumber, isTime } from "../../text/dtypes";
import { formatDatetime } from "../../text/times";
import { MOST_PASTED, NoScript, type Script } from "../script";
import { literal, packed, pandasType, scalarCode } from "../spelling";
import { isSeries, type Spelled } from "../subset";

const MOST_SAVED = 10_000_000;
const NUMPYS = /^(bool|u?int|float(16|32|64))/;

/** As NumPy reads it: a date in ISO 8601 and UTC if it has four digits, and else a count. */
function timeOf(ticks: Plain, { dtype }: Pick<Values, "dtype">): Plain {
  if (ticks === null || !dtype.startsWith("datetime")) return ticks;
  const text = formatDatetime(BigInt(ticks as number), dtype);
  return /^\d{4}-/.test(text) ? text : ticks;
}

/** One of the cells that `toList` gives for `values`. */
export function cellCode(cell: Plain, values: Values): string {
  const { dtype } = values;
  if (cell === null) return "None";
  if (values.kind === "categorical") return cellCode(cell, values.categories);
  if (Array.isArray(cell)) {
    const inner = values.kind === "ragged" ? values.values : values;
    const parts = cell.map((item) => cellCode(item, inner));
    const isComplex = dtype.startsWith("complex") && typeof cell[0] === "number";
    return isComplex ? `complex(${parts.join(", ")})` : `[${parts.join(", ")}]`;
  }
  if (values.kind === "record") {
    const field = ([name, own]: [string, Plain]) =>
      `${literal(name)}: ${cellCode(own, values.fields[name] as Values)}`;
    return `{${Object.entries(cell).map(field).join(", ")}}`;
  }
  const [, type, unit = ""] = /^(datetime64|timedelta64)\[(.*)\]$/.exec(dtype) ?? [];
  const scalar = scalarCode((type ? timeOf(cell, values) : cell) as string);
  if (isFloat(dtype) && /^-?\d+$/.test(scalar)) return `${scalar}.0`;
  return type ? `np.${type}(${scalar}, ${literal(unit)})` : scalar;
}

/** Python's JSON has NaN, infinities and integers of any size. */
function json(cell: Plain): string {
  if (Array.isArray(cell)) return `[${cell.map(json)}]`;
  if (cell === null || typeof cell !== "object") {
    return typeof cell === "string"
      ? JSON.stringify(cell)
      : Object.is(cell, -0)
        ? "-0.0"
        : `${cell}`;
  }
  return `{${Object.entries(cell).map(([name, own]) => `${json(name)}:${json(own)}`)}}`;
}

function fitsJson(values: Values): boolean {
  if (values.kind === "ragged") return fitsJson(values.values);
  if (values.kind === "record") return Object.values(values.fields).every(fitsJson);
  return isNumber(values.dtype) || values.dtype === "bool" || values.dtype === "str";
}

function countOf(cell: Plain): number {
  if (cell === null || typeof cell !== "object" || cell instanceof Uint8Array) return 1;
  return Object.values(cell).reduce<number>((count, item) => count + countOf(item), 0);
}

function listCode(script: Script, cells: Plain[], values?: Values): string {
  if (countOf(cells) > MOST_PASTED && (!values || fitsJson(values)))
    return script.saved(json(cells));
  const spell = (cell: Plain) => (values ? cellCode(cell, values) : scalarCode(cell as string));
  return packed("[", cells.map(spell), "]");
}

function seriesCode(script: Script, values: Values, { kind, dtype, zone }: Form): string {
  const cells = toList(values) as Plain[];
  if (isTime(dtype)) {
    const times = listCode(
      script,
      cells.map((cell) => timeOf(cell, values)),
    );
    const local = zone ? `.dt.tz_localize("UTC").dt.tz_convert(${literal(zone)})` : "";
    return `pd.Series(np.array(${times}, "${dtype}"))${local}`;
  }
  const type =
    kind === "categorical" ? "category" : dtype === "bytes" ? "object" : pandasType(dtype);
  // pandas would make floats of whole categories beside a missing one.
  const own = kind === "categorical" && isNumber(dtype) ? pandasType(dtype) : type;
  const series = `pd.Series(${listCode(script, cells, values)}, dtype="${own}")`;
  return own === type ? series : `${series}.astype("${type}")`;
}

/** Whether a plain NumPy array holds them. */
export const isArray = (values: Values) =>
  values.kind === "dense" && NUMPYS.test(values.dtype) && !values.valid?.includes(0);

export function spell(script: Script, values: Values, form: Form): Spelled {
  const { dtype, shape } = values;
  if (isSeries(form)) return { kind: "series", code: seriesCode(script, values, form) };
  if (values.kind === "sparse") {
    if (!NUMPYS.test(dtype))
      throw new NoScript(`SciPy has no matrix of these values, which are ${dtype}.`);
    const lists = [values.data, values.indices, values.pointers].map((numbers) =>
      listCode(script, Array.from<Plain>(numbers)),
    );
    const parts = packed("(", lists, ")");
    const code = `scipy.sparse.csr_array(${parts}, (${shape.join(", ")}), "${dtype}")`;
    return { kind: "array", code };
  }
  const list = listCode(script, toList(values) as Plain[], values);
  return isArray(values) && shape[0]
    ? { kind: "array", code: `np.array(${list}, "${dtype}")` }
    : { kind: "list", code: list };
}

export async function readValues(table: Table, form: Form & { name: string }, call: CallOptions) {
  if (form.kind !== "sparse" && table.length * elementsPerRow(form) > MOST_SAVED) {
    throw new NoScript(`The column “${form.name}” has too many values to go beside a script.`);
  }
  return table.read(form.name, call);
}

/** The values that deckle computed, in place of an expression that pandas may compute otherwise. */
export function noteComputed(script: Script, name: string, expression: string): void {
  const brief = expression.length > 60 ? `${expression.slice(0, 60)}…` : expression;
  script.write(`# ${literal(name)} has the values that deckle computed for ${literal(brief)}.`);
  script.remark(`The script has the values of “${name}”, as pandas may compute other ones.`);
}
