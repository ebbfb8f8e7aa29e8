import type { Column, Table } from "deckle";
import { wholeNumber } from "../arguments.js";
import { shortCells } from "../cells.js";
import type { Command, Outcome } from "../command.js";
import { exactCells } from "../exact-cells.js";
import { type Start, startOfText } from "../first-rows.js";
import { formatCount, formatType, isNumber, isTime, plural } from "../from-page.js";
import { cut, grid, terminalWidth } from "../grid.js";
import { readSelection, SELECTION_FLAGS, SELECTION_USAGE, select } from "../selection.js";
import type { Session } from "../session.js";
import { eachColumn, oneTable, rowNumbers } from "../tables.js";
import { listed } from "../terminal.js";

const USUAL_ROWS = 10;
/** A type's name and a gap take this much, so columns past a line of these need not be read. */
const LEAST_COLUMN_WIDTH = 5;

const FLAGS = {
  rows: { type: "string", short: "n" },
  scan: { type: "boolean" },
  ...SELECTION_FLAGS,
} as const;

export const head: Command<typeof FLAGS> = {
  synopsis: "head FILE",
  summary: "print the first rows",
  help: `
Options:
  -n, --rows N         how many rows to print (default: ${USUAL_ROWS})
      --scan           read all of a large text file, for its length and its true types
${SELECTION_USAGE}`,
  operands: [1, 1],
  flags: FLAGS,

  async run({ operands: [input], flags }, session, isJson) {
    const count = wholeNumber("-n", flags.rows) ?? USUAL_ROWS;
    const selection = await readSelection(flags, session);
    const whole = async (): Promise<Start> => {
      const table = await oneTable(await session.open(input), flags.table, session);
      return { table: await select(table, selection, session), isPartial: false };
    };
    const needsAll = flags.scan || selection.saved || selection.filters.length > 0;
    const wanted = { count, path: flags.table, columns: selection.columns };
    const start = needsAll ? undefined : await startOfText(input, wanted, session);
    const { table, isPartial } = start ?? (await whole());
    const first = await table.select({ stop: count });
    const indices = await rowNumbers(first, count);
    return (isJson ? asData : asText)({ table, isPartial, first, indices }, session);
  },
};

interface Head extends Start {
  first: Table;
  indices: number[];
}

async function asData(
  { table, isPartial, first, indices }: Head,
  session: Session,
): Promise<Outcome> {
  const { path, columns } = table;
  const length = isPartial ? null : table.length;
  const read = await eachColumn(columns, session, (own, call) => exactCells(first, own, call));
  const rows = indices.map((_, row) =>
    Object.fromEntries([...read].map(([{ name }, cells]) => [name, cells[row]])),
  );
  const described = columns.map((own) => ({ ...own, shape: [length, ...own.shape.slice(1)] }));
  return {
    report: { path, length, columns: described, indices, rows },
    status: Number(read.size < columns.length),
  };
}

async function asText(
  { table, isPartial, first, indices }: Head,
  session: Session,
): Promise<Outcome> {
  const width = terminalWidth();
  const wanted = table.columns.slice(0, Math.ceil(width / LEAST_COLUMN_WIDTH));
  const read = await eachColumn(wanted, session, (own, call) => shortCells(first, own, call));
  const numbers = { heading: ["", ""], cells: indices.map(String), isFigures: true };
  const columns = [...read].map(([column, cells]) => ({
    heading: [column.name, formatType(column)],
    cells,
    isFigures: isFigures(column),
  }));
  const { lines, shown } = grid([numbers, ...columns], width);

  const seen = new Set([...read.keys()].slice(0, shown - 1));
  const hidden = table.columns.filter((column) => !seen.has(column)).map(({ name }) => name);
  const some = first.length < table.length ? `${formatCount(first.length)} of ` : "";
  const footer =
    (isPartial
      ? `${plural(first.length, "row")} of an unknown number`
      : some + plural(table.length, "row")) +
    (hidden.length > 0 ? `, and ${plural(hidden.length, "more column")}: ${listed(hidden)}` : "");
  return { lines: [...lines, "", cut(footer, width)], status: Number(read.size < wanted.length) };
}

function isFigures({ kind, shape, dtype, meaning, members }: Column): boolean {
  const isPlain = kind === "dense" && shape.length === 1 && !meaning && !members;
  return isPlain && (isNumber(dtype) || isTime(dtype));
}
