/** What the page calls each kind of finding. The package's message tells the rest. */
import type { AuditFinding } from "deckle";
import { dropsColumn } from "./fixing";

export function titleOf({ code, columns: [column] }: AuditFinding): string {
  return {
    leakage: "Leaked rows",
    duplicates: "Repeated rows",
    "conflicting-labels": "Conflicting labels",
    "rare-class": "Rare classes",
    constant: `Constant ${column}`,
    missing: `Missing ${column}`,
    nan: `NaN in ${column}`,
  }[code];
}

export function actionOf(finding: AuditFinding): string {
  if (dropsColumn(finding)) return "Remove the column";
  return finding.code === "duplicates" ? "Remove the repeats" : "Remove these rows";
}

/** What an audit looks for, and what it cannot. */
export function checksOf(tables: number, label: string | undefined) {
  const checked = ["repeated rows"];
  const unchecked: string[] = [];
  if (tables > 1) checked.push("rows that leak into a later split");
  else unchecked.push("Leaks were not looked for, since that takes several splits.");
  if (label !== undefined) checked.push(`equal rows that differ in ${label}`, "rare classes");
  else
    unchecked.push(
      "Conflicting labels and rare classes were not looked for, since no label is chosen.",
    );
  return { checked: [...checked, "constant columns", "missing values", "NaN"], unchecked };
}
