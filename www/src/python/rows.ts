export const ROWS_FILE = "rows.txt";
const MOST_RUNS = 5000;

/** Row numbers as a NumPy expression, or `undefined` if they are too many to paste. */
export function spellRows(rows: Float64Array): string | undefined {
  const parts: string[] = [];
  for (let start = 0; start < rows.length; ) {
    const first = rows[start] ?? 0;
    let count = 1;
    while (rows[start + count] === first + count) count++;
    if (count < 3) count = 1;
    if (parts.push(count > 1 ? `${first}:${first + count}` : `${first}`) > MOST_RUNS) return;
    start += count;
  }
  if (!parts.length) return "np.arange(0)";
  const lines = parts.join(", ").match(/\S.{0,82}(,|$)/g) ?? [];
  return lines.length > 1 ? `np.r_[\n    ${lines.join("\n    ")}\n]` : `np.r_[${lines}]`;
}
