import type { Label, Table } from "deckle";
import { useMemo, useState } from "preact/hooks";
import type { Shown } from "../state/chain";
import { labelsOf, readAliases } from "../state/genes";
import { keptLabelsAt } from "../state/steps";
import { useStore } from "../state/store";
import { columnOf } from "../state/tables";
import { formatCount, plural } from "../text/format";
import { Button, Checkbox, Select } from "../ui/controls";
import { useAsync } from "../ui/useAsync";

const MOST_LISTED = 100;

interface Offer {
  label: Label;
  aliases: readonly string[];
  /** The label and its aliases, in lower case. */
  keys: string[];
}

/** Each label once, with those that are kept already first. */
function offersOf(labels: readonly Label[], aliases: string[][], kept: readonly Label[]): Offer[] {
  const known = new Map(kept.map((label): [Label, string[]] => [label, []]));
  for (const [position, label] of labels.entries()) {
    known.set(label, known.get(label) ?? []);
    known.get(label)?.push(...(aliases[position] ?? []).filter((alias) => alias !== label));
  }
  return Array.from(known, ([label, aliases]) => ({
    label,
    aliases,
    keys: [`${label}`, ...aliases].map((name) => name.toLowerCase()),
  }));
}

/** Whole names come first. A list with commas, as pasted from a paper, finds only those. */
function matching(offers: Offer[], query: string): Offer[] {
  const part = query.trim().toLowerCase();
  const names = new Set([part, ...part.split(/\s*,\s*/)]);
  const isNamed = ({ keys }: Offer) => keys.some((key) => names.has(key));
  const hasPart = ({ keys }: Offer) => keys.some((key) => key.includes(part));
  return [...offers.filter(isNamed), ...offers.filter((one) => hasPart(one) && !isNamed(one))];
}

interface Props {
  shown: Shown;
  query: string;
  close(): void;
}

/** Starts from the table before the step that kept some labels, so that they can be changed. */
function LabelList({ shown, query, close, column }: Props & { column: string }) {
  const { changeSteps } = useStore();
  const at = keptLabelsAt(shown.view.steps, column);
  const step = shown.view.steps[at];
  const kept = step?.op === "keepLabels" ? step.labels : [];
  const table = shown.chain[at] ?? shown.table;
  const [ticked, setTicked] = useState<ReadonlySet<Label>>(new Set(kept));
  const aliases = useAsync((call) => readAliases(table, column, call), [table, column]);
  const offers = useMemo(() => {
    const form = columnOf(table, column);
    return offersOf((form && labelsOf(form)) ?? [], aliases.value ?? [], kept);
  }, [table, column, aliases.value]);
  const matches = useMemo(() => matching(offers, query), [offers, query]);

  function tick(some: readonly Offer[], isTicked: boolean): void {
    const next = new Set(ticked);
    for (const { label } of some) next[isTicked ? "add" : "delete"](label);
    setTicked(next);
  }

  function keep(): void {
    close();
    const isAll = !ticked.size || ticked.size === offers.length;
    void changeSteps((steps) => [
      ...steps.filter((other) => other !== step),
      ...(isAll ? [] : [{ op: "keepLabels" as const, column, labels: [...ticked] }]),
    ]);
  }

  return (
    <>
      <fieldset class="menu" aria-label={`Labels of ${column}`}>
        {matches.slice(0, MOST_LISTED).map((offer) => (
          <Checkbox
            key={offer.label}
            label={`${offer.label}`}
            value={ticked.has(offer.label)}
            onChange={(isTicked) => tick([offer], isTicked)}
          >
            <span class="muted clip">{offer.aliases.join(", ")}</span>
          </Checkbox>
        ))}
        {matches.length > MOST_LISTED && (
          <p class="muted">Type to find the other {formatCount(matches.length - MOST_LISTED)}.</p>
        )}
        {!matches.length && (
          <p class="muted">{aliases.pending ? "Searching…" : "No label matches."}</p>
        )}
        {aliases.error && <p class="failed">Symbols could not be read. {aliases.error}</p>}
      </fieldset>
      <div class="row tight">
        <Button
          look="quiet"
          aria-label="Tick the matching labels"
          onClick={() => tick(matches, true)}
        >
          All
        </Button>
        <Button
          look="quiet"
          aria-label="Untick the matching labels"
          onClick={() => tick(matches, false)}
        >
          None
        </Button>
        <span class="spacer" />
        <Button look="primary" disabled={!ticked.size && !step} onClick={keep}>
          Keep {ticked.size ? plural(ticked.size, "label") : "all labels"}
        </Button>
      </div>
    </>
  );
}

export const labelledColumns = ({ columns }: Table) =>
  columns.filter((column) => labelsOf(column)).map(({ name }) => name);

/** Keeps some labels of a column, such as a few genes, as a step. */
export function LabelPicker(props: Props) {
  const columns = labelledColumns(props.shown.table);
  const [chosen, choose] = useState("");
  const [first] = columns;
  const column = columns.includes(chosen) ? chosen : first;
  if (column === undefined) return null;
  return (
    <div class="menu label-picker">
      <div class="row inline-fields">
        <Select label="Labels of" value={column} options={columns} onChange={choose} />
      </div>
      <LabelList key={column} {...props} column={column} />
    </div>
  );
}
