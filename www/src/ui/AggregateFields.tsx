import type { Step, Table } from "deckle";
import { Plus, X } from "lucide-preact";
import { useId, useMemo, useState } from "preact/hooks";
import { keyLanes } from "../state/labels";
import { isNumber } from "../text/dtypes";
import { Button, Checkbox, Select, TextField } from "./controls";

export type Aggregate = Extract<Step, { op: "aggregate" }>;

const FUNCTIONS = ["count", "sum", "mean", "min", "max", "std", "distinct"];

interface Figure {
  take: string;
  of: string;
  /** Empty while the name follows from the rest. */
  name: string;
}

const usualName = ({ take, of }: Figure) =>
  [take, ...(of.match(/[\p{L}\p{N}]+/gu) ?? [])].join("_");

/** Splitting at the first bracket and joining again gives back any call as it was. */
function toFigure([name, text]: [string, string]): Figure {
  const [, take = "", of = text] = /^\s*(\w+)\((.*)\)\s*$/s.exec(text) ?? [];
  const figure = { take, of, name: "" };
  return name === usualName(figure) ? figure : { ...figure, name };
}

/** Each figure's name, with a number added to one that a key or an earlier figure has. */
function namesOf(figures: readonly Figure[], keys: readonly string[]): string[] {
  const taken = new Set(keys);
  return figures.map((figure) => {
    const wanted = figure.name.trim() || usualName(figure);
    let name = wanted;
    for (let copy = 2; taken.has(name); copy++) name = `${wanted}_${copy}`;
    taken.add(name);
    return name;
  });
}

interface Props {
  step: Aggregate;
  table: Table;
  onChange(step: Aggregate): void;
}

/** The keys of an aggregate, in the order that they are ticked, and its figures. */
export function AggregateFields({ step, table, onChange }: Props) {
  const list = useId();
  const lanes = useMemo(() => keyLanes(table), [table]);
  const [figures, setFigures] = useState(() => Object.entries(step.columns).map(toFigure));
  const names = namesOf(figures, step.by);
  const keys = new Map(step.by.map((name) => [name, name]));
  const offered = lanes.filter(({ band }) => !band.column.items);
  const titles = new Map([...offered.map(({ name, title }) => [name, title] as const), ...keys]);
  const numbers = lanes.filter(
    ({ band: { column }, name }) => isNumber(column.dtype) && !column.meaning && !keys.has(name),
  );

  function update(by: readonly string[], next: Figure[]): void {
    const calls = next.map(({ take, of }) => (take ? `${take}(${of})` : of));
    const columns = namesOf(next, by).map((name, k) => [name, calls[k]]);
    setFigures(next);
    onChange({ op: "aggregate", by, columns: Object.fromEntries(columns) });
  }
  const tick = (name: string) => (isKey: boolean) =>
    update(isKey ? [...step.by, name] : step.by.filter((other) => other !== name), figures);
  const likeliest = numbers.at(-1)?.expression ?? "";

  return (
    <>
      <fieldset class="menu keys">
        <legend>A row for each value of</legend>
        {[...titles].map(([name, title]) => (
          <Checkbox key={name} label={title} value={keys.has(name)} onChange={tick(name)} />
        ))}
      </fieldset>
      <datalist id={list}>
        {lanes.map(({ expression }) => (
          <option key={expression} value={expression} />
        ))}
      </datalist>
      {figures.map((figure, k) => {
        const change = (part: Partial<Figure>) =>
          update(step.by, figures.with(k, { ...figure, ...part }));
        return (
          <fieldset key={k} class="fields figure" aria-label={`Figure ${k + 1}`}>
            <Select
              label="Figure"
              value={figure.take}
              options={[...new Set([...FUNCTIONS, figure.take])]}
              onChange={(take) =>
                change({ take, of: take === "count" ? "" : figure.of || likeliest })
              }
            />
            <TextField
              label="Of"
              list={list}
              placeholder={figure.take === "count" ? "the rows" : "a column or an expression"}
              value={figure.of}
              onChange={(of) => change({ of })}
            />
            <TextField
              label="Name"
              placeholder={names[k]}
              value={figure.name}
              onChange={(name) => change({ name })}
            />
            <Button
              icon={X}
              label={`Remove figure ${k + 1}`}
              disabled={figures.length === 1}
              onClick={() => update(step.by, figures.toSpliced(k, 1))}
            />
          </fieldset>
        );
      })}
      <div class="row">
        <Button
          icon={Plus}
          onClick={() => update(step.by, [...figures, { take: "mean", of: likeliest, name: "" }])}
        >
          Add a figure
        </Button>
      </div>
    </>
  );
}
