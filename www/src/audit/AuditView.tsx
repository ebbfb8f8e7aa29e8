import type { DeckleFile, Path, Table } from "deckle";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Opened } from "../state/screen";
import { useStore } from "../state/store";
import { keepDuring } from "../state/tables";
import type { View } from "../state/view";
import { formatList } from "../text/format";
import { tableName } from "../text/names";
import { Button, Select } from "../ui/controls";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";
import { Report } from "./Report";
import { likelyLabel, scopeOf } from "./scope";

interface AuditProps {
  file: DeckleFile;
  tables: readonly Table[];
  /** Set if one table is audited alone. */
  path?: Path;
  isRemote: boolean;
  notes: ComponentChildren;
}

function Audit({ file, tables, path, isRemote, notes }: AuditProps) {
  const { display, setDisplay, audits, rememberAudit, scansUnasked } = useStore();
  const columns = tables[0]?.columns ?? [];
  const names = columns.map(({ name }) => name);
  // The choice may have been made for another table.
  const chosen = ["", ...names].find((name) => name === display.value.label);
  const likely = likelyLabel(columns);
  const label = (chosen ?? likely?.name) || undefined;

  const request = JSON.stringify({ label, path });
  const last = audits.get(file);
  const known = last?.request === request ? last.findings : undefined;
  const [allowed, setAllowed] = useState<string>();
  const mayRun = Boolean(known) || allowed === request || (!isRemote && tables.every(scansUnasked));
  const result = useAsync(
    async (call) => {
      if (known || !mayRun) return known;
      const findings = await file.audit({ label, path, ...call });
      rememberAudit(file, request, findings);
      return findings;
    },
    [request, mayRun],
  );

  const advice = label
    ? `${chosen === undefined ? likely?.reason : ""} Rows are compared without it.`
    : "Choose the column that a model is to predict, to find conflicting labels.";
  return (
    <>
      <div class="inspection-head inline-fields">
        <h1 class="clip">
          Audit{" "}
          {formatList(
            tables.map(({ path }) => tableName(path)),
            3,
          )}
        </h1>
        <Select
          label="Label"
          value={label ?? ""}
          options={[["", "None"], ...names]}
          onChange={(label) => setDisplay({ label })}
        />
        <span class="muted">{advice}</span>
        {notes}
      </div>
      {!mayRun && (
        <div class="placeholder">
          <p>An audit reads every row{isRemote && ", and so downloads them all"}.</p>
          <Button look="primary" onClick={() => setAllowed(request)}>
            Start the audit
          </Button>
        </div>
      )}
      <Await result={result}>
        {(findings) => findings && <Report findings={findings} tables={tables} label={label} />}
      </Await>
    </>
  );
}

interface Props {
  opened: Opened;
  view: View;
  /** What was guessed in reading the file. */
  notes: ComponentChildren;
}

/** What is wrong with the rows of the table on show, and of the splits beside it. */
export function AuditView({ opened: { file, source }, view, notes }: Props) {
  const { paths, path } = scopeOf(file, view.path);
  const isStored = !view.declaration && !view.inventory;
  const tables = useAsync(
    (call) =>
      Promise.all(
        (isStored ? paths : []).map(async (one) => keepDuring(call, await file.table(one, call))),
      ),
    [file, isStored, JSON.stringify(paths)],
  );
  return (
    <section class="inspection" aria-label="Audit">
      {isStored ? (
        <Await result={tables}>
          {(tables) => (
            <Audit
              key={tables}
              {...{ file, tables, path, notes }}
              isRemote={Boolean(source.remote)}
            />
          )}
        </Await>
      ) : (
        <div class="placeholder">
          <h1>This table cannot be audited</h1>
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
