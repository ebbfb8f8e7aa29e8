/** Where the steps of a fix go among those that a table has already. */
import type { AuditFinding, Step } from "deckle";
import { same } from "../state/chain";
import { startsStage } from "../state/steps";

/** The steps that a fix is added to: those after which the rows are still the audited ones. */
export function fixableSteps(steps: readonly Step[]): readonly Step[] {
  const end = steps.findIndex((step) => startsStage(step) || step.op === "duplicates");
  return end < 0 ? steps : steps.slice(0, end);
}

/** The names of the columns that some steps leave of a finding's table. */
function columnsAfter({ rows }: AuditFinding, steps: readonly Step[]): string[] {
  let names = new Set(rows.columns.map(({ name }) => name));
  for (const step of steps) {
    if (step.op === "extract") names = new Set(step.columns);
    if (step.op === "withColumns") for (const name of Object.keys(step.columns)) names.add(name);
  }
  return [...names];
}

export const dropsColumn = ({ fix }: AuditFinding) => fix.some(({ op }) => op === "extract");

export function isFixedBy(steps: readonly Step[], finding: AuditFinding): boolean {
  const { fix, columns } = finding;
  if (!dropsColumn(finding)) {
    return fix.length > 0 && fix.every((step) => steps.some((other) => same(step, other)));
  }
  const left = columnsAfter(finding, steps);
  return !columns.some((name) => left.includes(name));
}

/** The steps with a fix after them. Columns are taken out last, since a fix may compare them. */
export function withFix(steps: readonly Step[], finding: AuditFinding): Step[] {
  const left = columnsAfter(finding, steps);
  const wide = steps.filter(({ op }) => op !== "extract");
  if (dropsColumn(finding)) {
    const columns = left.filter((name) => !finding.columns.includes(name));
    return [...wide, { op: "extract", columns }];
  }
  if (wide.length === steps.length) return [...steps, ...finding.fix];
  return [...wide, ...finding.fix, { op: "extract", columns: left }];
}
