/** What the page calls each kind of finding. The package's message tells the rest. */
import type { AuditFinding, Table } from "deckle";
import { plural } from "../text/format";
import { formatPath, tableName } from "../text/names";
import { parentOf } from "./scope";

export function findingTitle({ code, columns }: AuditFinding): string {
  const where = columns.length === 1 ? columns[0] : plural(columns.length, "column");
  return {
    leakage: "Leaked rows",
    duplicates: "Repeated rows",
    "conflicting-labels": "Conflicting labels",
    "rare-class": "Rare classes",
    constant: `One value in ${where}`,
    missing: `Missing in ${where}`,
    nan: `NaN or infinity in ${where}`,
  }[code];
}

export function actionOf({ code, rows, fix }: AuditFinding): string {
  if (code === "constant") return "Remove constant columns";
  // A leak is shown beside rows of an earlier split, which stay.
  if (code === "leakage") {
    return fix[0]?.op === "without"
      ? `Remove them from ${tableName(rows.path)}`
      : "Remove the later rows";
  }
  return code === "duplicates" ? "Remove the repeats" : "Remove these rows";
}

/** What an audit looks for in some tables, and what it cannot. */
export function checksOf(tables: readonly Table[], label: string | undefined) {
  const checked = ["repeated rows"];
  const unchecked: string[] = [];
  const hasSplitColumn = tables.some(({ columns }) =>
    columns.some(({ name }) => /(^|\/)\s*split\s*$/i.test(name) && name !== label),
  );
  if (tables.length > 1) {
    const areSiblings = new Set(tables.map(({ path }) => formatPath(parentOf(path)))).size === 1;
    checked.push(`rows that leak into a later split${areSiblings ? "" : " of the same subset"}`);
  } else if (hasSplitColumn) {
    // Only the audit knows whether the column's values make splits, so this gives the condition.
    checked.push(
      "leaks between the values of the column split (if it has up to 16 texts or integers)",
    );
  } else unchecked.push("Leaks were not looked for, since that takes several splits.");
  if (label !== undefined) checked.push(`equal rows that differ in ${label}`, "rare classes");
  else
    unchecked.push(
      "Conflicting labels and rare classes were not looked for, since no label is chosen.",
    );
  return {
    checked: [...checked, "constant columns", "missing values", "NaN", "infinities"],
    unchecked,
  };
}
