import type { Table } from "deckle";
import { formatBytes, plural } from "../text/format";
import { opened } from "./session";
import { notice, runTask } from "./tasks";

export type ExportFormat = Table["formats"][number];

export const escapesFormulas = ({ format }: ExportFormat) => format === "csv" || format === "tsv";

export const suffixOf = ({ suffix }: ExportFormat) => `.${suffix}`;

export const FORMULA_NOTE =
  "Text that a spreadsheet would run as a formula, such as =1+1, gets a ' in front.";

export function saveBlob(blob: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  // The browser reads the URL some time after the click.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Saves a table as `<file>-<part>.<suffix>`, and tells what the format could not hold. */
export async function download(table: Table, target: ExportFormat, part: string): Promise<void> {
  const stem = opened.value?.source.name.replace(/\.[^.]+(\.gz)?$/, "");
  const name = `${stem}-${part}${suffixOf(target)}`;
  const warnings: string[] = [];
  const escapeFormulas = escapesFormulas(target);
  const blob = await runTask(`Writing ${name}`, (call) =>
    table.export({
      format: target.format,
      escapeFormulas,
      onWarning: ({ message }) => warnings.push(message),
      ...call,
    }),
  );
  if (!blob) return;
  saveBlob(blob, name);
  notice.value = {
    tone: warnings.length ? "warning" : "info",
    message: `Saved ${plural(table.length, "row")} as ${name} (${formatBytes(blob.size)}).`,
    details: escapeFormulas ? [...warnings, FORMULA_NOTE] : warnings,
  };
}
