import type { CallOptions, DeckleFile, Path, Table } from "deckle";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Opened } from "../state/screen";
import { useStore } from "../state/store";
import { keepDuring } from "../state/tables";
import type { View } from "../state/view";
import { formatPath, samePath, tableName } from "../text/names";
import { Button, Choice, Select } from "../ui/controls";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";
import { Report } from "./Report";
import { isBesideSplits, likelyLabel } from "./scope";

function openTables(file: DeckleFile, paths: readonly Path[], call: CallOptions) {
  const distinct = new Map(paths.map((path) => [formatPath(path), path])).values();
  return Promise.all(
    Array.from(distinct, async (path) => keepDuring(call, await file.table(path, call))),
  );
}

interface AuditProps {
  opened: Opened;
  tables: readonly Table[];
  /** Set if one table is audited alone. */
  path?: Path;
  label?: string;
}

function Audit({ opened: { file, source }, tables, path, label }: AuditProps) {
  const { audits, rememberAudit, scansUnasked } = useStore();
  const request = JSON.stringify({ label, path });
  const last = audits.get(file);
  const known = last?.request === request ? last.findings : undefined;
  const [allowed, setAllowed] = useState<string>();
  const mayRun =
    Boolean(known) || allowed === request || (!source.remote && tables.every(scansUnasked));
  const result = useAsync(
    async (call) => {
      if (!mayRun) return undefined;
      const findings = known ?? (await file.audit({ label, path, ...call }));
      if (!known) rememberAudit(file, request, findings);
      const further = findings
        .flatMap(({ rows, sources = [] }) => [rows, ...sources].map(({ path }) => path))
        .filter((path) => !tables.some((table) => samePath(table.path, path)));
      return { findings, tables: [...tables, ...(await openTables(file, further, call))] };
    },
    [request, mayRun, tables],
  );
  if (mayRun) {
    return <Await result={result}>{(found) => found && <Report {...found} label={label} />}</Await>;
  }
  return (
    <div class="placeholder">
      <p>An audit reads every row{source.remote && ", and so downloads them all"}.</p>
      <Button look="primary" onClick={() => setAllowed(request)}>
        Start the audit
      </Button>
    </div>
  );
}

/** The label that was chosen, or else the likely one, and the control that shows it. */
function useLabel(tables: readonly Table[] = []) {
  const { display, setDisplay } = useStore();
  const columns = tables.flatMap((table) => table.columns);
  const names = [...new Set(columns.map(({ name }) => name))];
  // The choice may have been made for another table.
  const chosen = ["", ...names].find((name) => name === display.value.label);
  const likely = chosen === undefined ? likelyLabel(columns) : undefined;
  const label = (chosen ?? likely?.name) || undefined;
  const field = tables.length > 0 && (
    <>
      <Select
        label="Label"
        value={label ?? ""}
        options={[["", "None"], ...names]}
        onChange={(label) => setDisplay({ label })}
      />
      <span class="muted">
        {label
          ? `${likely?.reason ?? ""} Rows are compared without it.`
          : "Choose the column that a model is to predict, to find conflicting labels."}
      </span>
    </>
  );
  return { label, field };
}

interface Props {
  opened: Opened;
  view: View;
  /** What was guessed in reading the file. */
  notes: ComponentChildren;
}

/** What is wrong with the rows of the table on show, and of the splits beside it. */
export function AuditView({ opened, view, notes }: Props) {
  const { file } = opened;
  const { splits } = file;
  const [isAlone, setAlone] = useState(!isBesideSplits(file, view.path));
  const path = isAlone ? view.path : undefined;
  const isStored = !isAlone || (!view.declaration && !view.inventory);
  const tables = useAsync(
    (call) => openTables(file, isStored ? (path === undefined ? splits : [path]) : [], call),
    [file, isStored, JSON.stringify(path)],
  );
  const { label, field } = useLabel(tables.value);

  return (
    <section class="inspection" aria-label="Audit">
      <div class="inspection-head inline-fields">
        <h1 class="clip">Audit {!splits.length && tableName(view.path)}</h1>
        {splits.length > 0 && (
          <Choice
            label="Tables"
            value={isAlone}
            options={[
              [false, "Every split"],
              [true, `Only ${tableName(view.path) || "this one"}`],
            ]}
            onChange={(isAlone) => setAlone(isAlone)}
          />
        )}
        {field}
        {notes}
      </div>
      {isStored ? (
        <Await result={tables}>{(tables) => <Audit {...{ opened, tables, path, label }} />}</Await>
      ) : (
        <div class="placeholder">
          <h2>This table cannot be audited</h2>
          <p>
            An audit reads the tables of a file, and this is{" "}
            {view.inventory ? "an inventory" : "a declared layout"}. To find its equal rows, press
            “Table” and then “Duplicates”.
          </p>
        </div>
      )}
    </section>
  );
}
