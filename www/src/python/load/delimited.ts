/** CSV and TSV as a pandas frame. pandas guesses nothing: it is told each name, type and word. */
import type { Column, Table, TextOptions } from "deckle";
import { borrow } from "../../state/tables";
import { isTime } from "../../text/dtypes";
import { quoteName } from "../../text/names";
import { columnCode } from "../names";
import { indented, listOf, literal, packed, pandasType } from "../spelling";
import { FRAME, type Subset } from "../subset";
import { cutting, type Dialect, linesAbove, quoteOf } from "./cells";
import type { Load } from "./load";
import { checkingDates, codecOf, definingMissing, parsing, readingText, saidMissing } from "./text";

/** So many columns are looked through in one pass over the file. */
const COLUMNS_AT_ONCE = 32;

/** How a column of text differs from its cells, in the rows to load. */
interface Gaps {
  name: string;
  /** The positions of the missing values. */
  missing: Float64Array;
  /** Whether some value is spelled as a missing one might be, such as Namibia's NA. */
  hasLookalikes: boolean;
}

/** Finds the missing values of the columns of text, and whether any text holds a zero byte. */
async function survey({ table, rows, call }: Load, whole: Table) {
  const texts = table.columns.filter(({ dtype }) => dtype === "str").map(({ name }) => name);
  const found = { gaps: [] as Gaps[], hasZeros: false };
  const any = (names: string[], test: (name: string) => string) =>
    names.map((name) => test(quoteName(name))).join(" or ");
  const hasZero = (name: string) => `contains(${name}, "\\x00")`;
  const isOdd = (name: string) => `isnull(${name}) or ${name} in ["", "NA"] or ${hasZero(name)}`;
  const where = (among: Table, expression: string) =>
    borrow(among.filter(expression, call), (some) => some.indices(call));

  for (let start = 0; start < texts.length; start += COLUMNS_AT_ONCE) {
    const names = texts.slice(start, start + COLUMNS_AT_ONCE);
    const chosen = whole.select(rows, call);
    const odd = borrow(chosen, (some) => some.filter(any(names, isOdd), call));
    await borrow(odd, async (some) => {
      found.hasZeros ||= (await where(some, any(names, hasZero))).length > 0;
      for (const name of names) {
        const numbers = new Set(await where(some, `isnull(${quoteName(name)})`));
        if (!numbers.size) continue;
        const missing = Float64Array.from(rows.keys()).filter((k) => numbers.has(rows[k] ?? 0));
        const lookalikes = await where(some, `${quoteName(name)} in ["", "NA"]`);
        found.gaps.push({ name, missing, hasLookalikes: lookalikes.length > 0 });
      }
    });
  }
  return found;
}

function markGaps({ script, text }: Load, { name, missing, hasLookalikes }: Gaps): void {
  const cells = columnCode(name);
  const said = saidMissing(text);
  let test = `${cells}.isin(["", "NA"])`;
  if (hasLookalikes) {
    script.define("absent", missing);
    test = "np.isin(np.arange(len(rows)), absent)";
  } else if (said) {
    test = `${cells}.eq("") | ${cells}.str.strip().isin(${listOf(said)})`;
  }
  script.write(`${cells} = ${cells}.mask(${test})`);
}

/** Whether `read_csv` can be told to read the file just as deckle did. */
function suitsPandas({ file, text, table }: Load, dialect: Dialect): boolean {
  const quote = quoteOf(dialect);
  const above = [dialect.title, table.columns.map(({ name }) => name)].flat();
  const obstacles = [
    dialect.loose,
    dialect.padded,
    dialect.escape,
    dialect.separator === " ",
    quote && above.some((line) => `${line}`.includes(quote)),
    file.notes.some(({ code }) => code === "uneven-rows" || code === "skipped-rows"),
    text.blankRows === "keep",
    text.thousands,
    // pandas would take -999.0 for the word -999.
    text.missing?.some((word) => /\d/.test(word)),
    Object.values(text.dtypes ?? {}).some((dtype) => dtype !== "str" && !isTime(dtype)),
  ];
  return !obstacles.some(Boolean);
}

function readingWithPandas({ table }: Load, dialect: Dialect): string[] {
  const isParsed = ({ dtype }: Column) => dtype !== "str" && !isTime(dtype);
  const types = table.columns.map(
    (column) =>
      `${literal(column.name)}: "${isParsed(column) ? pandasType(column.dtype) : "string"}"`,
  );
  const quote = quoteOf(dialect);
  const skipped = linesAbove(dialect) + Number(typeof dialect.header === "number");
  const options = [
    "path",
    dialect.separator !== "," && `sep=${literal(`${dialect.separator}`)}`,
    quote === "" ? "quoting=csv.QUOTE_NONE" : quote !== '"' && `quotechar=${literal(quote)}`,
    dialect.decimal === "," && 'decimal=","',
    dialect.encoding !== "utf-8" && `encoding=${literal(codecOf(dialect.encoding))}`,
    skipped > 0 && `skiprows=${skipped}`,
    "names=list(dtypes)",
    "usecols=range(len(dtypes))",
    "dtype=dtypes",
    'na_values={name: missing for name in dtypes if dtypes[name] != "string"}',
    "keep_default_na=False",
    'float_precision="round_trip"',
    "compression=None",
  ].filter((option) => option !== false);
  return [
    `dtypes = ${packed("{", types, "}")}`,
    "frame = pd.read_csv(",
    ...indented(options.map((option) => `${option},`)),
    ")",
  ];
}

function readingByHand({ table }: Load, dialect: Dialect, text: TextOptions): string[] {
  return [
    "",
    "# pandas would read this file in another way, so it is cut into cells here.",
    ...readingText(dialect.encoding),
    ...cutting(dialect, table.columns.length, text),
    `names = ${listOf(table.columns.map(({ name }) => name))}`,
    'frame = pd.DataFrame(lines, columns=names, dtype="string")',
  ];
}

export async function loadDelimited(load: Load): Promise<Subset> {
  const { script, file, table, readEach, call } = load;
  const dialect = await file.attributes(table.path, call);
  const text = { ...load.text, decimal: dialect.decimal === "," ? "," : "." } as const;
  const [count, { gaps, hasZeros }] = await borrow(file.table(table.path, call), async (whole) => [
    whole.length,
    await survey(load, whole),
  ]);
  const isUsual = suitsPandas(load, dialect) && !hasZeros && count > 0;

  script.write(definingMissing(text));
  const lines = isUsual ? readingWithPandas(load, dialect) : readingByHand(load, dialect, text);
  const counting = `assert len(frame) == ${count}, "deckle counted other rows"`;
  script.write(
    ...(readEach?.("frame", lines, "pd.concat(parts, ignore_index=True)") ?? [...lines, counting]),
    "subset = frame.iloc[rows].copy()",
  );
  for (const column of table.columns) {
    const { name, dtype } = column;
    if (dtype === "str" || (isUsual && !isTime(dtype))) continue;
    const all = `frame[${literal(name)}]`;
    const values = parsing(column, columnCode(name), all, text);
    script.write(
      readEach !== undefined && checkingDates(column, all, "frame", text),
      `${columnCode(name)} = pd.array(${values}, "${pandasType(dtype)}")`,
    );
  }
  for (const own of gaps) markGaps(load, own);
  // The columns of `key=value` folders will be objects.
  return { ...FRAME, isTyped: !readEach };
}
