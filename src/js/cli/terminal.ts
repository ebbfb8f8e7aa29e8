import type { Path } from "deckle";
import { printable } from "../printable.js";
import { formatCount, spellNumber } from "./from-page.js";
import { widthOf } from "./grid.js";

/** JSON that is safe to print. Its own rules escape only the first 32 control characters. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, exactly, 2).split("\n").map(printable).join("\n");
}

/** Spells what JSON has no word for, or what many of its readers would round, as a step does. */
function exactly(_: string, value: unknown): unknown {
  if (value instanceof Uint8Array) return { $bytes: Buffer.from(value).toString("base64") };
  // Unlike a step, a report gives -0 as 0.
  const isNumber = typeof value === "bigint" || (typeof value === "number" && value !== 0);
  return isNumber ? spellNumber(value) : value;
}

export const pathText = (path: Path) => (typeof path === "string" ? path : JSON.stringify(path));

/** The first of `total` names, and a count of the rest. */
export function listed(names: readonly string[], total = names.length, most = 5): string {
  const shown = names.slice(0, most);
  const rest = total - shown.length;
  return `${shown.join(", ")}${rest > 0 ? ` and ${formatCount(rest)} more` : ""}`;
}

/** Text as one word of a shell command, which can be both printed and pasted. */
export function shellWord(text: string): string {
  if (/^[\w.,:=/+-]+$/.test(text)) return text;
  if (printable(text) === text) return `'${text.replaceAll("'", "'\\''")}'`;
  // In these quotes bash and zsh read escapes.
  const escaped = Array.from(Buffer.from(text), (byte) => {
    const character = String.fromCharCode(byte);
    return /[\w =]/.test(character) ? character : `\\x${byte.toString(16).padStart(2, "0")}`;
  });
  return `$'${escaped.join("")}'`;
}

/** Indented lines whose cells line up. */
export function aligned(rows: string[][]): string[] {
  const texts = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of texts) {
    for (const [k, text] of row.entries()) widths[k] = Math.max(widths[k] ?? 0, widthOf(text));
  }
  return texts.map((row) =>
    `  ${row.map((text, k) => text + " ".repeat((widths[k] ?? 0) - widthOf(text))).join("  ")}`.trimEnd(),
  );
}
