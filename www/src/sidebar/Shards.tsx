import type { Shard, Step, Table } from "deckle";
import { File } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { Shown } from "../state/chain";
import { useStore } from "../state/store";
import { formatCount, plural } from "../text/format";
import { filterLiteral } from "../text/names";
import { Paged } from "./Paged";

/** There is little room, so a label leaves out what all the names have. */
const ENDING = /(-of-\d+)?\.[a-z]\w*(\.gz|\.zst)?$/i;

function sharedFolder(shards: readonly Shard[]): string {
  let folder = shards[0]?.name.replace(/[^/]*$/, "") ?? "";
  for (const { name } of shards) {
    while (!name.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  }
  return folder;
}

/** Each shard, with the step that keeps its rows. A column called `file` hides the shards' names. */
function withSteps({ shards, columns }: Table) {
  const isHidden = columns.some(({ name }) => /(^|\/)file$/.test(name));
  const shared = sharedFolder(shards).length;
  let end = 0;
  return shards.map(({ name, length }) => {
    end += length;
    const step: Step = isHidden
      ? { op: "select", rows: `${end - length}:${end}` }
      : { op: "filter", expression: `file == ${filterLiteral(name)}` };
    return {
      name,
      label: name.slice(shared).replace(ENDING, ""),
      length,
      step,
      key: JSON.stringify(step),
    };
  });
}

/** The files of the table on show. Pressing one keeps its rows, and pressing it again lets go. */
export function Shards({ base, view }: Shown) {
  const { changeSteps } = useStore();
  const shards = useMemo(() => withSteps(base), [base]);
  if (!shards.length) return null;
  const applied = view.steps.map((step) => JSON.stringify(step));
  const chosen = shards.find(({ key }) => applied.includes(key));

  const choose = (step: Step) =>
    changeSteps((steps) => {
      if (!chosen) return [...steps, step];
      return steps.toSpliced(
        applied.indexOf(chosen.key),
        1,
        ...(step === chosen.step ? [] : [step]),
      );
    });

  return (
    <section class="sidebar-list tables" aria-label="Shards">
      <h2 class="caption">{plural(shards.length, "shard")}</h2>
      <Paged key={base} items={shards}>
        {({ name, label, length, step }) => (
          <button
            key={name}
            type="button"
            class="side-row"
            title={`Keep the rows of ${name}`}
            aria-pressed={step === chosen?.step}
            onClick={() => choose(step)}
          >
            <File size={13} aria-hidden />
            <span class="clip">{label}</span>
            <span class="muted">{formatCount(length)}</span>
          </button>
        )}
      </Paged>
    </section>
  );
}
