import type { Column, Table } from "deckle";
import { wholeNumber } from "../arguments.js";
import { exactCells, shortCells } from "../cells.js";
import type { Command, Outcome } from "../command.js";
import { cut, grid, terminalWidth } from "../grid.js";
import { readSelection, SELECTION_FLAGS, SELECTION_USAGE, select } from "../selection.js";
import type { Session } from "../session.js";
import { formatCount, formatType, isNumber, isTime, plural } from "../spelling.js";
import { eachColumn, oneTable, rowNumbers } from "../tables.js";
import { listed } from "../terminal.js";

const USUAL_ROWS = 10;
/** A type's name and a gap take this much, so columns past a line of these need not be read. */
const LEAST_COLUMN_WIDTH = 5;

const FLAGS = { rows: { type: "string", short: "n" }, ...SELECTION_FLAGS } as const;

export const head: Command<typeof FLAGS> = {
  synopsis: "head FILE",
  summary: "print the first rows",
  help: `
Options:
  -n, --rows N         how many rows to print (default: ${USUAL_ROWS})
${SELECTION_USAGE}`,
  operands: [1, 1],
  flags: FLAGS,

  async run({ operands: [input], flags }, session, isJson) {
    const count = wholeNumber("-n", flags.rows) ?? USUAL_ROWS;
    const selection = await readSelection(flags, session);
    const whole = await oneTable(await session.open(input), flags.table, session);
    const table = await select(whole, selection, session);
    const first = await table.select({ stop: count });
    const indices = await rowNumbers(first, count);
    return (isJson ? asData : asText)({ table, first, indices }, session);
  },
};

interface Head {
  table: Table;
  first: Table;
  indices: number[];
}

async function asData({ table, first, indices }: Head, session: Session): Promise<Outcome> {
  const { path, length, columns } = table;
  const read = await eachColumn(columns, session, (own, call) => exactCells(first, own, call));
  const rows = indices.map((_, row) =>
    Object.fromEntries([...read].map(([{ name }, cells]) => [name, cells[row]])),
  );
  return {
    report: { path, length, columns, indices, rows },
    status: Number(read.size < columns.length),
  };
}

async function asText({ table, first, indices }: Head, session: Session): Promise<Outcome> {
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
  const footer =
    (first.length < table.length ? `${formatCount(first.length)} of ` : "") +
    plural(table.length, "row") +
    (hidden.length > 0 ? `, and ${plural(hidden.length, "more column")}: ${listed(hidden)}` : "");
  return { lines: [...lines, "", cut(footer, width)], status: Number(read.size < wanted.length) };
}

function isFigures({ kind, shape, dtype, meaning, members }: Column): boolean {
  const isPlain = kind === "dense" && shape.length === 1 && !meaning && !members;
  return isPlain && (isNumber(dtype) || isTime(dtype));
}
