/** Where the steps of a fix go among those that a table has already. */
import type { AuditFinding, Step } from "deckle";
import { startsStage } from "../state/steps";
import { same } from "../text/data";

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

/** A fix lists the stored columns that stay. Those that the user has made stay too. */
const stays = (name: string, { columns }: { columns: readonly string[] }, { rows }: AuditFinding) =>
  columns.includes(name) || !rows.columns.some((column) => column.name === name);

export function isFixedBy(steps: readonly Step[], finding: AuditFinding): boolean {
  const isTaken = (step: Step) =>
    step.op === "extract"
      ? columnsAfter(finding, steps).every((name) => stays(name, step, finding))
      : steps.some((other) => same(step, other));
  return finding.fix.length > 0 && finding.fix.every(isTaken);
}

export function withFix(steps: readonly Step[], finding: AuditFinding): Step[] {
  const adapt = (step: Step): Step =>
    step.op === "extract"
      ? {
          ...step,
          columns: columnsAfter(finding, steps).filter((name) => stays(name, step, finding)),
        }
      : step;
  return [...steps, ...finding.fix.map(adapt)];
}
