/** Spells out control characters, so that text from a file cannot command the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Indented lines whose cells line up. */
export function aligned(rows: string[][]): string[] {
  const texts = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of texts) {
    for (const [k, text] of row.entries()) widths[k] = Math.max(widths[k] ?? 0, text.length);
  }
  return texts.map((row) =>
    `  ${row.map((text, k) => text.padEnd(widths[k] ?? 0)).join("  ")}`.trimEnd(),
  );
}
