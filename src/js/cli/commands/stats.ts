import type { Column, Form, Stats } from "deckle";
import { shortText } from "../cells.js";
import type { Command } from "../command.js";
import {
  formatCount,
  formatRough,
  formatScalar,
  formatType,
  innermost,
  isFloat,
  isTime,
  plural,
} from "../from-page.js";
import { cut, grid, terminalWidth } from "../grid.js";
import { readSelection, SELECTION_FLAGS, SELECTION_USAGE, select } from "../selection.js";
import { eachColumn, oneTable } from "../tables.js";

const COMMONEST = 5;

type Measured = Stats & { column: Column };

export const stats: Command<typeof SELECTION_FLAGS> = {
  synopsis: "stats FILE",
  summary: "print figures for each column",
  help: `
Options:
${SELECTION_USAGE}`,
  operands: [1, 1],
  flags: SELECTION_FLAGS,

  async run({ operands: [input], flags }, session) {
    const selection = await readSelection(flags, session);
    const whole = await oneTable(await session.open(input), flags.table, session);
    const table = await select(whole, selection, session);
    const read = await eachColumn(table.columns, session, ({ name }, call) =>
      table.stats(name, call),
    );
    const measured = [...read].map(([column, own]) => ({ column, ...own }));
    const columns = [...read].map(([column, own]) => ({ ...column, stats: own }));
    return {
      report: { path: table.path, length: table.length, columns },
      lines: [...figures(measured), ...details(measured), "", plural(table.length, "row")],
      status: Number(read.size < table.columns.length),
    };
  },
};

/** The figures of numbers. A narrow terminal wraps these lines, since none of them may be lost. */
function figures(measured: Measured[]): string[] {
  const figure = (name: "min" | "max" | "mean" | "std") => (own: Measured) => {
    const [value, { dtype }] = [own[name], innermost(own.column)];
    if (value === null || isTime(dtype)) return "";
    const isExact = !isFloat(dtype) && (name === "min" || name === "max");
    return isExact ? `${value}` : formatRough(Number(value));
  };
  const texts: Record<string, (own: Measured) => string> = {
    column: ({ column }) => column.name,
    type: ({ column }) => formatType(column),
    count: ({ count }) => formatCount(count),
    missing: ({ missing }) => formatCount(missing),
    min: figure("min"),
    max: figure("max"),
    mean: figure("mean"),
    std: figure("std"),
  };
  const columns = Object.entries(texts).map(([name, text], position) => ({
    heading: [name],
    cells: measured.map(text),
    isFigures: position > 1,
  }));
  const { lines, shown } = grid(columns, terminalWidth());
  return shown === columns.length ? lines : grid(columns, Infinity).lines;
}

/** What only some columns have, a line for each fact. */
function details(measured: Measured[]): string[] {
  const facts = measured.flatMap((own) =>
    factsOf(own, innermost(own.column)).map((fact) => `${own.column.name}: ${fact}`),
  );
  return facts.length > 0 ? ["", ...facts.map((fact) => cut(fact, terminalWidth()))] : [];
}

function factsOf({ min, max, infinities, sizes, lengths, top, distinct }: Stats, form: Form) {
  const facts: string[] = [];
  if (isTime(form.dtype) && min !== null) {
    const [from, to] = [min, max].map((end) => formatScalar(end, form.dtype, form.zone));
    facts.push(`from ${from} to ${to}`);
  }
  if (infinities > 0) facts.push(plural(infinities, "infinite value"));
  if (sizes) {
    const absent = sizes.missing > 0 ? `, ${formatCount(sizes.missing)} missing` : "";
    facts.push(`${range(sizes)} items a row, ${formatCount(sizes.empty)} empty${absent}`);
  }
  if (lengths?.count) facts.push(`${range(lengths)} characters`);
  if (top?.[0]) {
    const spell = ({ value, count }: (typeof top)[0]) =>
      `${cut(shortText(value, { ...form, shape: [] }), 24)} ×${formatCount(count)}`;
    const commonest = top.slice(0, COMMONEST).map(spell).join(", ");
    const kinds = distinct === undefined ? "commonest" : `${formatCount(distinct)} distinct`;
    const isAllUnique = top[0].count === 1 && top.length > COMMONEST;
    facts.push(
      isAllUnique ? kinds : `${kinds}: ${commonest}${top.length > COMMONEST ? ", …" : ""}`,
    );
  }
  return facts;
}

function range({ min, max }: Pick<Stats, "min" | "max">): string {
  const [least, most] = [min, max].map((end) => formatCount(Number(end)));
  return least === most ? `${least}` : `${least} to ${most}`;
}
