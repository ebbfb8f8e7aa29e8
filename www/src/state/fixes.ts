/** The fixes made to each table of a file. They are read from the history, so Undo takes them back. */
import type { AuditFinding, DeckleFile, Path, Step } from "deckle";
import { same } from "../text/data";
import { samePath } from "../text/names";
import { sameText } from "../text/options";
import { isChange } from "./changes";
import type { Drafts } from "./drafts";
import type { History } from "./history";
import type { Screen } from "./screen";
import type { Session } from "./session";
import type { Source } from "./sources";
import type { View } from "./view";

/** The steps that show a finding's rows, and those that take them out. */
interface Remedy {
  path: Path;
  look: readonly Step[];
  fix: readonly Step[];
}

/** The steps that clean a table, whether or not an audit proposed them. */
const CLEANING = ["distinct", "within", "without"];

export function createFixes(parts: Drafts & Screen & History & Session) {
  const { opened, visited, drafts, show, setDisplay } = parts;
  /** These outlive the open file, as its history does. */
  const remedies = new WeakMap<Source, Remedy[]>();
  /** The last audit of an open file, which would take long to repeat. */
  const audits = new WeakMap<DeckleFile, { request: string; findings: AuditFinding[] }>();

  const remediesOf = (path: Path) =>
    ((opened.value && remedies.get(opened.value.source)) ?? []).filter((remedy) =>
      samePath(remedy.path, path),
    );

  function rememberAudit(file: DeckleFile, request: string, findings: AuditFinding[]): void {
    if (opened.value?.file !== file) return;
    const { source } = opened.value;
    for (const { rows } of audits.get(file)?.findings ?? []) void rows.close();
    audits.set(file, { request, findings });
    const added = findings.map(({ rows, fix }) => ({ path: rows.path, look: rows.steps, fix }));
    remedies.set(source, [...(remedies.get(source) ?? []), ...added]);
  }

  /** The last view of a stored table, other than a look at a finding's rows. */
  function workingView(path: Path): View {
    const looks = remediesOf(path).filter(({ look }) => look.length);
    const isWorking = (view: View) =>
      samePath(view.path, path) &&
      !view.declaration &&
      !view.inventory &&
      !looks.some(({ look }) => same(look, view.steps.slice(0, look.length)));
    const { source, text: reading = {} } = opened.value ?? {};
    const last = visited.value.findLast(
      ({ text = {}, view, ...place }) =>
        place.source === source && sameText(text, reading) && view && isWorking(view),
    );
    return last?.view ?? { path, steps: [] };
  }

  /** Shows the rows of a table: all of them, or as its last fix or edit left them. */
  async function showTable(path: Path): Promise<void> {
    const view = workingView(path);
    const fixes = remediesOf(path).flatMap(({ fix }) => fix);
    // The columns that a fix keeps depend on the steps before it.
    const isFix = (step: Step) =>
      CLEANING.includes(step.op) ||
      (isChange(step) && drafts.value.some((draft) => draft.view.steps.includes(step))) ||
      fixes.some((fix) => (fix.op === "extract" ? step.op === fix.op : same(fix, step)));
    const steps = view.steps.slice(0, view.steps.findLastIndex(isFix) + 1);
    if (await show(steps.length ? { ...view, steps } : { path, steps })) {
      setDisplay({ tab: undefined });
    }
  }

  return { audits, rememberAudit, workingView, showTable };
}
