import type { ComponentChildren } from "preact";
import { buildChain, closeChain, type Shown } from "../state/chain";
import type { Opened } from "../state/screen";
import { originOf, type Source, titleOf } from "../state/sources";
import { useStore } from "../state/store";
import { keepDuring } from "../state/tables";
import { tableName } from "../text/names";
import { Select } from "../ui/controls";
import { FilePicker } from "../ui/FilePicker";
import { FindingList } from "../ui/FindingList";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";
import { useRemembered } from "../ui/useSettings";
import { Comparison } from "./Comparison";
import { keepingStep, likelyOffer, offersOf } from "./sides";

interface Chosen {
  source?: Source;
  /** The id of an offer. */
  table?: string;
}

interface Props {
  opened: Opened;
  shown: Shown;
  /** What was guessed in reading the current file. */
  notes: ComponentChildren;
}

/** Compares the rows on show with a table of another file in the list, or of the same one. */
export function CompareView({ opened, shown, notes }: Props) {
  const { sources, leftAs, addSource, openOther, textOf, show, setDisplay } = useStore();
  const [chosen, choose] = useRemembered<Chosen>("compare", {});
  const all = sources.value;
  const source =
    all.find((one) => one === chosen.source) ?? all.findLast((one) => one !== opened.source);
  const isSameFile = source === opened.source;

  const file = useAsync(
    async (call) => {
      if (!source) return undefined;
      return isSameFile ? opened.file : keepDuring(call, await openOther(source, call));
    },
    [source],
  );
  const left = source && !isSameFile ? leftAs.get(source)?.view : undefined;
  const offers = file.value ? offersOf(file.value, left) : [];
  const offer =
    offers.find(({ id }) => id === chosen.table) ?? likelyOffer(offers, shown.view, isSameFile);
  const other = useAsync(
    async (call) => {
      if (!file.value) return undefined;
      if (!offer)
        throw new Error("That file has no table. Open it and pick one of its arrays first.");
      const { chain, table } = await buildChain(file.value, offer.view, null, call);
      keepDuring(call, { close: async () => closeChain(chain) });
      return table;
    },
    [file.value, offer?.id],
  );

  const otherNotes = (!isSameFile && file.value?.notes) || [];

  function addFiles(files: File[]): void {
    const [first] = files.map((input) => addSource(originOf(input)));
    if (first) choose({ source: first, table: undefined });
  }

  async function keep(op: "within" | "without", columns?: readonly string[]): Promise<void> {
    if (!source || !offer) return;
    const { view } = shown;
    const name = isSameFile ? undefined : titleOf(source);
    const steps = [...view.steps, keepingStep(op, name, offer.view, columns)];
    const readings = view.others?.filter(({ file }) => file !== name) ?? [];
    const others = name ? [...readings, { file: name, text: textOf(source) }] : view.others;
    if (await show({ ...view, steps, others })) setDisplay({ tab: undefined });
  }

  const nameOf = (owner: Source, { path, steps }: Shown["view"]) => {
    const table = tableName(path);
    const name = isSameFile && table ? table : `${titleOf(owner)} ${table}`.trim();
    return steps.length ? `${name} after its steps` : name;
  };

  return (
    <section class="inspection" aria-label="Compare">
      <div class="inspection-head inline-fields">
        <h1 class="clip">Compare {nameOf(opened.source, shown.view)}</h1>
        <Select
          label="with the file"
          value={source ? `${all.indexOf(source)}` : ""}
          options={[
            ...(source ? [] : [["", "Choose…"] as const]),
            ...all.map((one, k) => [`${k}`, titleOf(one)] as const),
          ]}
          onChange={(k) => choose({ source: all[Number(k)], table: undefined })}
        />
        {offer && offers.length > 1 && (
          <Select
            label="and its table"
            value={offer.id}
            options={offers.map(({ id, title }) => [id, title])}
            onChange={(table) => choose({ table })}
          />
        )}
        {source && <FilePicker text="Add a file" look="quiet" onPick={addFiles} />}
        {notes}
        {source && otherNotes.length > 0 && (
          <FindingList
            label={`Notes on ${titleOf(source)}`}
            findings={otherNotes.map((note) => ({
              ...note,
              message: `${titleOf(source)}: ${note.message}`,
            }))}
          />
        )}
      </div>
      {source ? (
        <Await result={file.value ? other : { ...file, value: undefined, latest: undefined }}>
          {(table) =>
            table &&
            offer && (
              <Comparison
                key={table}
                here={{ name: nameOf(opened.source, shown.view), table: shown.table }}
                there={{ name: nameOf(source, offer.view), table }}
                isRemote={Boolean(source.remote || opened.source.remote)}
                onKeep={keep}
              />
            )
          }
        </Await>
      ) : (
        <div class="placeholder">
          <h2>Open a second file to compare with</h2>
          <p>
            Add one here, or open any file, folder or URL from the top bar: both stay in the list.
            To compare two tables of {opened.source.name}, choose it above.
          </p>
          <FilePicker text="Add a file" look="primary" onPick={addFiles} />
        </div>
      )}
    </section>
  );
}
