import {
  type Column,
  DeckleError,
  type DeckleFile,
  type Finding,
  type Form,
  type Format,
  open,
  type TableEntry,
} from "deckle";
import { aligned, printable } from "./terminal.js";

interface Report {
  format: Format;
  tables: (TableEntry & { columns: readonly Column[] })[];
  findings: Finding[];
}

/** Prints what a file holds, and tells whether it is sound. */
export async function info(
  input: string,
  { json, values }: { json?: boolean; values?: boolean },
): Promise<boolean> {
  const report = await inspect(input, values).catch((error) => {
    if (json) console.log(JSON.stringify({ error: toFinding(error) }, null, 2));
    throw error;
  });
  console.log(json ? JSON.stringify(report, null, 2) : describe(input, report).join("\n"));
  return report.findings.length === 0;
}

async function inspect(input: string, values: boolean | undefined): Promise<Report> {
  const file = await open(input);
  try {
    const findings = await file.check({ values });
    const tables = [];
    for (const entry of file.tables) {
      tables.push({ ...entry, columns: await columnsOf(file, entry, findings) });
    }
    return { format: file.format, tables, findings };
  } finally {
    await file.close();
  }
}

/** A table that will not open is a finding, and does not hide the others. */
async function columnsOf(file: DeckleFile, { path }: TableEntry, findings: Finding[]) {
  try {
    const table = await file.table(path);
    await table.close();
    return table.columns;
  } catch (error) {
    const finding = toFinding(error);
    if (!findings.some(({ message }) => message === finding.message)) findings.push(finding);
    return [];
  }
}

function toFinding(error: unknown): Finding {
  if (!(error instanceof DeckleError)) throw error;
  return { code: error.code, path: error.path, message: error.message };
}

function describe(input: string, { format, tables, findings }: Report): string[] {
  return [
    printable(`${input}: ${format}, ${count(tables.length, "table")}`),
    ...tables.flatMap(({ path, layout, length, columns }) => [
      "",
      printable(`${typeof path === "string" ? path : JSON.stringify(path)}: `) +
        `${layout}, ${count(length, "row")}`,
      ...aligned(columns.map((column) => [column.name, column.kind, cellType(column)])),
    ]),
    "",
    findings.length === 0 ? "No findings." : `${count(findings.length, "finding")}:`,
    ...aligned(findings.map(({ code, path, message }) => [code, path, message])),
  ];
}

/** The type of one row's value: `float32[3]`, or `list of int64`. */
function cellType({ dtype, shape, items }: Form): string {
  if (items) return `list of ${cellType(items)}`;
  return shape.length > 1 ? `${dtype}[${shape.slice(1).join(", ")}]` : dtype;
}

function count(number: number, noun: string): string {
  return `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;
}
