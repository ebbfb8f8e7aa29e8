import type { AuditFinding, Table } from "deckle";
import { Check, CircleCheck, TriangleAlert } from "lucide-preact";
import { standingNotes } from "../state/notes";
import { useStore } from "../state/store";
import { formatAll, formatCount, formatList, plural } from "../text/format";
import { samePath, tableName } from "../text/names";
import { useRemembered } from "../ui/useSettings";
import { FindingDetail } from "./FindingDetail";
import { isFixedBy } from "./fixing";
import { checksOf, findingTitle } from "./words";

interface Props {
  findings: readonly AuditFinding[];
  tables: readonly Table[];
  label?: string;
}

function Checks({ tables, label }: Props) {
  const { checked, unchecked } = checksOf(tables, label);
  const rows = tables.reduce((sum, { length }) => sum + length, 0);
  const names = formatList(tables.map(({ path }) => tableName(path)));
  return (
    <p class="muted checks">
      The audit read {plural(rows, "row")}
      {names && ` of ${names}`} as stored, before any step. It looked for {formatAll(checked)}.{" "}
      {unchecked.join(" ")}
    </p>
  );
}

/** The findings of each table, beside the one that is chosen. */
export function Report(props: Props) {
  const { findings, tables, label } = props;
  const { opened, shown, workingView } = useStore();
  const [{ chosen }, choose] = useRemembered<{ chosen?: AuditFinding }>("finding", {});
  const current =
    findings.find((finding) => finding === chosen) ??
    findings.find(({ code }) => code === "leakage") ??
    findings[0];

  if (!current) {
    const notes = opened.value ? standingNotes(opened.value.file, shown.value).length : 0;
    const Icon = notes ? TriangleAlert : CircleCheck;
    return (
      <div class="placeholder" role="status">
        <h2 class={`verdict ${notes ? "warning" : "good"}`}>
          <Icon size={16} aria-hidden />
          No findings in the rows
          {notes > 0 && `, but ${plural(notes, "note")} on how the file was read`}
        </h2>
        <Checks {...props} />
      </div>
    );
  }

  function listOf({ path, length }: Table) {
    const own = findings.filter(({ rows }) => samePath(rows.path, path));
    const { steps } = workingView(path);
    const name = tableName(path) || "All rows";
    return (
      <div key={name}>
        <h2 class="caption">
          <strong class="clip">{name}</strong> {plural(length, "row")}
        </h2>
        {!own.length && <p class="entry muted">Nothing found</p>}
        <ul aria-label={`Findings in ${name}`} hidden={!own.length}>
          {own.map((finding) => {
            const isFixed = isFixedBy(steps, finding);
            const Icon = isFixed ? Check : TriangleAlert;
            const amount = finding.code === "constant" ? "" : formatCount(finding.count);
            return (
              <li key={finding}>
                <button
                  type="button"
                  class={`entry ${isFixed ? "good" : "warning"}`}
                  aria-current={finding === current}
                  onClick={() => choose({ chosen: finding })}
                >
                  <Icon size={14} aria-hidden />
                  <span class="clip">{findingTitle(finding)}</span>{" "}
                  <span class="muted">{isFixed ? "Fixed" : amount}</span>
                </button>
              </li>
            );
          })}
        </ul>
      </div>
    );
  }

  return (
    <div class="inspection-body">
      <div class="inspection-list">
        {tables.map(listOf)}
        <Checks {...props} />
      </div>
      <FindingDetail key={current} finding={current} tables={tables} label={label} />
    </div>
  );
}
