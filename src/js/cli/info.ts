import {
  type Column,
  DeckleError,
  type DeckleFile,
  type Finding,
  type Form,
  type Format,
  type Note,
  type OpenOptions,
  open,
  type Shard,
  type TableEntry,
} from "deckle";
import { printable } from "../printable.js";
import { toFlags } from "./flags.js";
import { plural } from "./from-page.js";
import { aligned, pathText, printableJson } from "./terminal.js";

interface Report {
  format: Format;
  tables: (TableEntry & { columns: readonly Column[]; shards?: readonly Shard[] })[];
  notes: readonly Note[];
  findings: Finding[];
}

/** Prints what a file holds, and tells whether it is sound. */
export async function info(
  input: string,
  options: OpenOptions,
  { json, values }: { json?: boolean; values?: boolean },
): Promise<boolean> {
  const report = await inspect(input, options, values).catch((error) => {
    if (json) console.log(printableJson({ error: findingOfPackage(error) }));
    throw error;
  });
  console.log(json ? printableJson(report) : describe(input, report).join("\n"));
  return report.findings.length === 0;
}

async function inspect(
  input: string,
  options: OpenOptions,
  values: boolean | undefined,
): Promise<Report> {
  const file = await open(input, options);
  try {
    const findings = await file.check({ values });
    const tables = [];
    for (const entry of file.tables) {
      tables.push({ ...entry, ...(await contentOf(file, entry, findings)) });
    }
    return { format: file.format, tables, notes: file.notes, findings };
  } finally {
    await file.close();
  }
}

/** A table that will not open is a finding, and does not hide the others. */
async function contentOf(file: DeckleFile, { path }: TableEntry, findings: Finding[]) {
  try {
    const table = await file.table(path);
    await table.close();
    const { columns, shards } = table;
    return shards.length > 0 ? { columns, shards } : { columns };
  } catch (error) {
    const finding = findingOfPackage(error);
    if (!findings.some(({ message }) => message === finding.message)) findings.push(finding);
    return { columns: [] };
  }
}

function findingOfPackage(error: unknown): Finding {
  if (!(error instanceof DeckleError)) throw error;
  return { code: error.code, path: error.path, message: error.message };
}

function describe(input: string, { format, tables, notes, findings }: Report): string[] {
  return [
    printable(`${input}: ${format}, ${plural(tables.length, "table")}`),
    ...tables.flatMap(({ path, layout, length, columns, shards }) => [
      "",
      printable(`${pathText(path)}: `) +
        `${layout}, ${plural(length, "row")}` +
        (shards ? ` in ${plural(shards.length, "shard")}` : ""),
      ...aligned(columns.map((column) => [column.name, column.kind, cellType(column)])),
    ]),
    "",
    ...describeNotes(notes),
    verdict(findings, notes),
    ...aligned(findings.map(({ code, path, message }) => [code, path, message])),
  ];
}

function describeNotes(notes: readonly Note[]): string[] {
  if (notes.length === 0) return [];
  const lines = aligned(notes.map(({ code, path, message }) => [code, path, message]));
  return [
    `${plural(notes.length, "note")}:`,
    ...lines.flatMap((line, k) => {
      const options = notes[k]?.options;
      return options ? [line, `    To read it the other way: ${toFlags(options)}`] : [line];
    }),
    "",
  ];
}

function verdict(findings: Finding[], notes: readonly Note[]): string {
  if (findings.length > 0) return `${plural(findings.length, "finding")}:`;
  if (notes.length === 0) return "No findings.";
  return `The checks found nothing, but see the ${notes.length === 1 ? "note" : "notes"} above.`;
}

/** The type of one row's value: `float32[3]`, or `list of int64`. */
function cellType({ dtype, shape, items }: Form): string {
  if (items) return `list of ${cellType(items)}`;
  return shape.length > 1 ? `${dtype}[${shape.slice(1).join(", ")}]` : dtype;
}
