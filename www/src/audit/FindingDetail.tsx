import { Check, Eraser, Table2 } from "lucide-preact";
import { PlainGrid } from "../grid/PlainGrid";
import { useStore } from "../state/store";
import { plural } from "../text/format";
import { tableName } from "../text/names";
import { Button } from "../ui/controls";
import { Prose } from "../ui/Prose";
import { EqualRows } from "./EqualRows";
import { fixableSteps, isFixedBy, withFix } from "./fixing";
import type { Audited } from "./sets";
import { actionOf, findingTitle } from "./words";

/** One finding: what it says, its rows, and the way to take them out. */
export function FindingDetail(audited: Audited) {
  const { show, setDisplay, workingView, notice } = useStore();
  const { finding } = audited;
  const { rows, message, sets, sources, columns } = finding;
  const view = workingView(rows.path);
  const isFixed = isFixedBy(view.steps, finding);
  const table = tableName(rows.path);

  async function fix(): Promise<void> {
    const kept = fixableSteps(view.steps);
    if (isFixed || !(await show({ ...view, steps: withFix(kept, finding) }))) return;
    const lost = view.steps.length - kept.length;
    if (!lost) return;
    const message = `The fix replaced ${plural(lost, "step")} that led to other rows. Undo goes back.`;
    notice.value = { tone: "warning", message };
  }

  async function open(): Promise<void> {
    if (await show({ path: rows.path, steps: [...rows.steps] })) setDisplay({ tab: undefined });
  }

  return (
    <section class="inspection-detail" aria-label="Finding">
      <div class="detail-head">
        <div>
          <h2>
            {table && <span class="muted">{table} · </span>}
            {findingTitle(finding)}
          </h2>
          <p class="muted">
            <Prose text={message} />
          </p>
        </div>
        <div class="row tight">
          <Button icon={Table2} look="quiet" onClick={open}>
            Open in the table
          </Button>
          {finding.fix.length > 0 && (
            // It is not disabled, so that it keeps the focus.
            <Button
              icon={isFixed ? Check : Eraser}
              look={isFixed ? "quiet" : "primary"}
              aria-disabled={isFixed}
              onClick={fix}
            >
              {isFixed ? "Fixed" : actionOf(finding)}
            </Button>
          )}
        </div>
      </div>
      {sets || sources ? (
        <EqualRows {...audited} />
      ) : (
        <PlainGrid label="Rows found" table={rows} column={columns[0]} />
      )}
    </section>
  );
}
