import type { Column } from "deckle";
import { formatCount } from "../text/format";
import { NumberField, Select } from "./controls";

export const axisTitle = ({ axes }: Column, axis: number) => axes?.[axis]?.name ?? `axis ${axis}`;

export function AxisSelect({
  label,
  column,
  from = 0,
  value,
  onChange,
}: {
  label: string;
  column: Column;
  /** The first axis on offer. */
  from?: number;
  value: number;
  onChange(axis: number): void;
}) {
  const options = column.shape.map(
    (length, axis) => [`${axis}`, `${axisTitle(column, axis)} (${formatCount(length)})`] as const,
  );
  return (
    <Select
      label={label}
      value={`${value}`}
      options={options.slice(from)}
      onChange={(axis) => onChange(Number(axis))}
    />
  );
}

/** A field for the position on each axis after the first that is not `free`. */
export function PositionFields({
  column,
  free,
  at,
  onChange,
}: {
  column: Column;
  free: number[];
  at: number[];
  onChange(at: number[]): void;
}) {
  return column.shape.map(
    (length, axis) =>
      axis > 0 &&
      !free.includes(axis) && (
        <NumberField
          key={`${column.name} ${axis}`}
          label={`${axisTitle(column, axis)} at`}
          value={at[axis] ?? 0}
          max={length - 1}
          onChange={(position) => onChange(at.with(axis, position))}
        />
      ),
  );
}
