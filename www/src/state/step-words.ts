/** Steps in words, for chips and messages. */
import type { OtherTable, Step } from "deckle";
import { describeData } from "../text/data";
import { formatRough } from "../text/format";
import { describeMeaning } from "../text/meanings";
import { tableName } from "../text/names";

const MOST_NAMED = 20;
const LONGEST_PART = 200;

const shortened = (text: string) =>
  text.length > LONGEST_PART ? `${text.slice(0, LONGEST_PART)}…` : text;

const listed = <T>(entries: Readonly<Record<string, T>>, spell: (value: T) => string) =>
  Object.entries(entries)
    .map(([name, value]) => `${name} = ${shortened(spell(value))}`)
    .join(", ");

const onColumns = (columns?: readonly string[]) => (columns ? `by ${columns.join(", ")}` : "");

const nameOfOther = ({ file, path }: OtherTable) =>
  [file, tableName(path)].filter(Boolean).join(" ") || "this file";

/** A verb and its argument, for a chip. */
export function describeStep(step: Step): [string, string] {
  switch (step.op) {
    case "select":
      return ["Rows", step.rows];
    case "pick":
      return ["Positions", step.rows];
    case "filter":
      return ["Filter", step.expression];
    case "sort":
      return ["Sort", `${step.column} ${step.descending ? "↓" : "↑"}`];
    case "extract":
      return ["Columns", step.columns.join(", ")];
    case "keepLabels":
      return [
        "Keep",
        `${step.labels.slice(0, MOST_NAMED).join(", ")}${step.labels.length > MOST_NAMED ? ", …" : ""} of ${step.column}`,
      ];
    case "labels":
      return ["Labels", step.column];
    case "withMeaning":
      return ["Show", `${step.column} as ${describeMeaning(step.meaning)}`];
    case "groupBy":
      return ["Group by", step.column];
    case "items":
      return ["Items", step.column ?? ""];
    case "children":
      return ["Children", ""];
    case "parents":
      return ["Parents", ""];
    case "sample": {
      const amount = step.size === undefined ? `${step.samplesPerLabel} per` : `${step.size} by`;
      return ["Sample", `${amount} ${step.column}, seed ${step.seed}`];
    }
    case "split": {
      const { validation, test = 0 } = step;
      const share = { train: 1 - validation - test, validation, test }[step.side];
      const seed = step.shuffle ? `, seed ${step.seed}` : "";
      return ["Split", `${step.side} ${formatRough(100 * share)}%${seed}`];
    }
    case "withColumns":
      return ["Column", listed(step.columns, (own) => (typeof own === "string" ? own : "values"))];
    case "edit":
      return ["Edit", listed(step.values, describeData)];
    case "aggregate":
      return [
        "Aggregate",
        `${Object.values(step.columns).join(", ")} ${step.by.length ? onColumns(step.by) : ""}`.trim(),
      ];
    case "distinct":
      return ["Distinct", onColumns(step.columns)];
    case "duplicates":
      return ["Duplicates", onColumns(step.columns)];
    case "within":
    case "without":
      return [
        step.op === "within" ? "Also in" : "Not in",
        `${step.tables.map(nameOfOther).join(", ")} ${onColumns(step.columns)}`.trim(),
      ];
  }
}

export const nameOfStep = (step: Step) => `“${describeStep(step).join(" ").trim()}”`;
