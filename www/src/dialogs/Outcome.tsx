import { type CallOptions, formats, type Step, type Table } from "deckle";
import { Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { download, withoutHidden } from "../download/download";
import { downloadSuffix } from "../download/names";
import type { Lane } from "../state/lanes";
import { type Store, useStore } from "../state/store";
import { Balance } from "../stats/Balance";
import { plural } from "../text/format";
import { Button, Checkbox, Select } from "../ui/controls";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";

interface Props {
  /** What the parts are together, for the download's name. */
  title: string;
  table: Table;
  /** The steps that made the table. */
  before: readonly Step[];
  /** The step that gives each part, by its name. */
  parts: Record<string, Step>;
  label?: Lane;
  /** What is wrong with the settings, if anything is. */
  problem?: string;
  /** Whether the table's own balance is shown beside the parts'. */
  compare?: boolean;
}

async function draw({ statsOf }: Store, props: Props, call: Required<CallOptions>) {
  const { table, parts, label, compare } = props;
  const drawn = [];
  for (const [title, step] of Object.entries(parts)) {
    const rows = await table.apply([step], call);
    // The signal also fires when these rows are replaced, or the dialog closes.
    call.signal.addEventListener("abort", () => rows.close());
    drawn.push({ title, step, rows });
  }
  const sides = [];
  for (const { title, rows } of compare ? [{ title: "before", rows: table }, ...drawn] : drawn) {
    if (label) sides.push({ title, stats: await statsOf(rows, label.name, call) });
  }
  return { drawn, sides, label };
}

/** The parts that some steps would give: their label balance, and ways to take them. */
export function Outcome(props: Props) {
  const { title, table, before, parts, label, problem } = props;
  const store = useStore();
  const { closeDialog, changeSteps, display } = store;
  const [format, setFormat] = useState("0");
  const [onlyShown, setOnlyShown] = useState(true);
  const target = table.formats[Number(format)];
  const hiding = withoutHidden(table, display.value.hidden);
  const result = useAsync(
    async (call) => (problem ? undefined : draw(store, props, call)),
    [table, JSON.stringify(parts), label?.name, problem],
  );

  function save(): void {
    if (!result.value || !target) return;
    const tables = Object.fromEntries(result.value.drawn.map((part) => [part.title, part.rows]));
    void download(store, { title, parts: tables, steps: onlyShown ? hiding : [], target });
  }

  return (
    <div class="outcome">
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <Await result={result} keep={!problem}>
        {(ready) =>
          ready && (
            <>
              {ready.label && <Balance lane={ready.label} sides={ready.sides} />}
              <div class="parts">
                {ready.drawn.map(({ title, step, rows }) => (
                  <div key={title} class="row">
                    <strong>{title}</strong>
                    <span>
                      {plural(rows.length, "row")}
                      {step.op === "sample" &&
                        rows.length < (step.size ?? 0) &&
                        ", which is all there are to draw"}
                    </span>
                    <span class="spacer" />
                    <Button
                      disabled={result.pending}
                      onClick={async () =>
                        (await changeSteps(() => [...before, step])) && closeDialog()
                      }
                    >
                      Show {title}
                    </Button>
                  </div>
                ))}
              </div>
            </>
          )
        }
      </Await>
      <div class="row inline-fields">
        <Select
          label="Format"
          value={format}
          options={table.formats.map((option, k) => [
            `${k}`,
            `${formats[option.format].title} (${downloadSuffix(store, option)})`,
          ])}
          onChange={setFormat}
        />
        {hiding.length > 0 && (
          <Checkbox label="Leave out hidden columns" value={onlyShown} onChange={setOnlyShown} />
        )}
        <span class="spacer" />
        <Button icon={Download} look="primary" disabled={!result.value || !target} onClick={save}>
          {Object.keys(parts).length > 1 ? "Download all parts" : `Download ${title}`}
        </Button>
      </div>
    </div>
  );
}
