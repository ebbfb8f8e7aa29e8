import type { Label, Step, Table } from "deckle";
import { useEffect, useRef, useState } from "preact/hooks";
import { namesPositions } from "../state/changes";
import { keyLanes } from "../state/labels";
import { columnOf } from "../state/tables";
import { AggregateFields } from "../ui/AggregateFields";
import { Button, Checkbox, Choice, NumberField, onSubmit, TextField } from "../ui/controls";
import { MeaningFields } from "../ui/MeaningFields";
import { useFields } from "../ui/useFields";

const SIDES = [
  ["train", "Train"],
  ["validation", "Validation"],
] as const;

/** These lead to another kind of row and have nothing to set, or hold data that no form would show. */
export const isEditable = (step: Step) =>
  !["items", "labels", "children", "parents"].includes(step.op) && !namesPositions(step);

interface FieldsProps {
  step: Step;
  /** The table that the step is applied to. */
  table: Table;
  change(part: Partial<Step>): void;
}

/** Names may hold commas and spaces, so only a new line parts them. */
function LinesField({
  label,
  lines,
  onChange,
  placeholder,
}: {
  label: string;
  lines: readonly Label[];
  /** What no line at all means. Without it, there must be one. */
  placeholder?: string;
  onChange(lines: string[]): void;
}) {
  const [initial] = useState(lines.join("\n"));
  return (
    <label class="field">
      {label}, one on each line
      <textarea
        rows={6}
        required={!placeholder}
        placeholder={placeholder}
        spellcheck={false}
        defaultValue={initial}
        onInput={(event) => onChange(event.currentTarget.value.split("\n").filter(Boolean))}
      />
    </label>
  );
}

/** The labels of a column that these lines spell, since a label may be a number. */
function labelsNamed(table: Table, column: string, lines: string[]): Label[] {
  const all = columnOf(table, column)?.axes?.at(-1)?.labels ?? [];
  const byText = new Map(Array.from(all, (label) => [`${label}`, label]));
  return lines.map((line) => byText.get(line) ?? line);
}

function StepFields({ step, table, change }: FieldsProps) {
  const keys = keyLanes(table).map(({ name, title }) => [name, title] as const);
  const keysOrNone = [[undefined, "None"], ...keys] as const;
  const columnField = (label: string, value: string) => (
    <Choice label={label} value={value} options={keys} onChange={(column) => change({ column })} />
  );
  const seedField = (value: number) => (
    <NumberField label="Seed" value={value} onChange={(seed) => change({ seed })} />
  );

  switch (step.op) {
    case "select":
    case "pick":
      return (
        <TextField
          label={step.op === "pick" ? "Positions" : "Row numbers"}
          value={step.rows}
          onChange={(rows) => change({ rows })}
        />
      );
    case "filter":
      return (
        <TextField
          label="Expression"
          value={step.expression}
          onChange={(expression) => change({ expression })}
        />
      );
    case "sort":
      return (
        <>
          {columnField("Column", step.column)}
          <Checkbox
            label="Descending"
            value={step.descending}
            onChange={(descending) => change({ descending })}
          />
        </>
      );
    case "extract":
      return (
        <LinesField
          label="Columns"
          lines={step.columns}
          onChange={(columns) => change({ columns })}
        />
      );
    case "keepLabels":
      return (
        <LinesField
          label="Labels"
          lines={step.labels}
          onChange={(lines) => change({ labels: labelsNamed(table, step.column, lines) })}
        />
      );
    case "withMeaning":
      return <MeaningFields meaning={step.meaning} onChange={(meaning) => change({ meaning })} />;
    case "groupBy":
      return columnField("Column", step.column);
    case "split":
      return (
        <>
          <Choice
            label="Part"
            value={step.side}
            options={SIDES}
            onChange={(side) => change({ side })}
          />
          <NumberField
            label="Validation share"
            value={step.validation}
            max={1}
            step="any"
            onChange={(validation) => change({ validation })}
          />
          <Checkbox
            label="Shuffle"
            value={step.shuffle}
            onChange={(shuffle) => change({ shuffle })}
          />
          {step.shuffle && seedField(step.seed)}
          <Choice
            label="Stratify by"
            value={step.stratify}
            options={keysOrNone}
            onChange={(stratify) => change({ stratify })}
          />
          <Choice
            label="Keep together by"
            value={step.groups}
            options={keysOrNone}
            onChange={(groups) => change({ groups })}
          />
        </>
      );
    case "sample":
      return (
        <>
          {columnField("Label", step.column)}
          <NumberField
            label="Rows per draw"
            min={1}
            value={step.samplesPerLabel}
            onChange={(samplesPerLabel) => change({ samplesPerLabel })}
          />
          {seedField(step.seed)}
          <Checkbox
            label="With replacement"
            value={step.withReplacement}
            onChange={(withReplacement) => change({ withReplacement })}
          />
        </>
      );
    case "withColumns":
      return Object.entries(step.columns).map(([name, expression]) => (
        <TextField
          key={name}
          label={`Expression for ${name}`}
          value={`${expression}`}
          onChange={(typed) => change({ columns: { ...step.columns, [name]: typed } })}
        />
      ));
    case "aggregate":
      return <AggregateFields step={step} table={table} onChange={change} />;
    case "distinct":
    case "duplicates":
    case "within":
    case "without":
      // Hashes were made of certain columns, and would match nothing in others.
      if ("tables" in step && step.tables.some(({ hashes }) => hashes !== undefined)) {
        return <p class="muted">This step holds its other rows itself, and cannot be changed.</p>;
      }
      return (
        <LinesField
          label="Columns to compare"
          placeholder="All columns"
          lines={step.columns ?? []}
          onChange={(lines) => change({ columns: lines.length ? lines : undefined })}
        />
      );
    default:
      return null;
  }
}

/** A form for one step. Nothing changes until it is submitted. */
export function StepEditor({
  step,
  table,
  onApply,
}: Omit<FieldsProps, "change"> & { onApply(step: Step): void }) {
  const [edited, change] = useFields(step);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>("input, select, textarea")?.focus(), []);
  return (
    <form
      ref={form}
      class="step-editor"
      aria-label="Edit the step"
      onSubmit={onSubmit(() => onApply(edited))}
    >
      <StepFields step={edited} table={table} change={change} />
      <div class="actions">
        <Button type="submit" look="primary">
          Apply
        </Button>
      </div>
    </form>
  );
}
