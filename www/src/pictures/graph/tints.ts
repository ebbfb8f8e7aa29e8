/** The ways to colour a graph's nodes. */
import { maxIndex, rollup } from "d3-array";
import type { CallOptions, Column, Table } from "deckle";
import { isFloat } from "../../text/dtypes";
import { type Colour, distinctColour, MISSING } from "../colours";
import { type Elements, listed, readElements, spell } from "../elements";
import type { Swatch } from "../plot/Legend";
import { type Ramp, rampOver } from "../ramp";
import { type Graph, nodeTypeOf } from "./graph";

/** Of a wider column, only this many components are offered, and not its largest. */
const MOST_COMPONENTS = 128;
/** Integers from 0 up to this are labels, such as atomic numbers. */
const GREATEST_LABEL = 127;

export interface Tint {
  title: string;
  colours: Colour[];
  spell(node: number): string;
  ramp?: Ramp;
  swatches?: Swatch[];
}

/** A column, one of its components, or else the position of its largest. */
interface TintSource {
  title: string;
  column: Column;
  component?: number | "largest";
}

const widthOf = ({ items }: Column) => items?.shape[1] ?? 1;

export function sourcesOf({ nodeColumns }: Graph): TintSource[] {
  return nodeColumns.flatMap((column): TintSource[] => {
    const [{ name }, width] = [column, widthOf(column)];
    if (width === 1) return [{ title: name, column }];
    const components = Array.from({ length: Math.min(width, MOST_COMPONENTS) }, (_, component) => ({
      title: `${name}[${component}]`,
      column,
      component,
    }));
    if (width > MOST_COMPONENTS || !width || isPositions(column)) return components;
    return [{ title: `argmax(${name})`, column, component: "largest" }, ...components];
  });
}

export const isPositions = (column: Column) =>
  /(^|\/)pos$/.test(column.name) && [2, 3].includes(widthOf(column));

/** Labels tell most. */
export const usualSource = (sources: readonly TintSource[]) =>
  sources.find(({ column }) => widthOf(column) === 1 && column.items?.dtype.includes("int")) ??
  sources.find(({ column }) => !isPositions(column));

/** A label's colour follows from its number, so that it is the same in every row. */
function byLabel(title: string, labels: readonly number[], spell: Tint["spell"]): Tint {
  const colourOf = (label: number) => (Number.isNaN(label) ? MISSING : distinctColour(label));
  const counts = rollup(
    labels,
    ({ length }) => length,
    (label) => label,
  );
  const swatches = [...counts]
    .sort(([a], [b]) => a - b)
    .map(([label, count]) => ({
      label: Number.isNaN(label) ? "missing" : spell(labels.indexOf(label)),
      colour: colourOf(label),
      count,
    }));
  return { title, colours: labels.map(colourOf), spell, swatches };
}

export function byType(graph: Graph): Tint {
  const types = Array.from({ length: graph.count }, (_, node) => nodeTypeOf(graph, node));
  const labels = types.map((type) => graph.types.indexOf(type));
  return byLabel("type", labels, (node) => types[node]?.name ?? "");
}

async function readValues(one: Table, source: TintSource, call: CallOptions): Promise<Elements> {
  const { column, component } = source;
  const axes = typeof component === "number" ? [{}, component] : [];
  const elements = await readElements(one, column.name, axes, call);
  if (component !== "largest") return elements;
  const [{ numbers }, width] = [elements, widthOf(column)];
  return listed("int32", numbers.length / width, (node) => {
    const largest = maxIndex(numbers.subarray(node * width, (node + 1) * width));
    return largest < 0 ? null : largest;
  });
}

export async function readTint(one: Table, source: TintSource, call: CallOptions): Promise<Tint> {
  const { title, column, component } = source;
  const elements = await readValues(one, source, call);
  const { dtype, numbers, at } = elements;
  const meaning = component === "largest" ? undefined : column.items?.meaning;
  const spellNode = (node: number) => spell(elements, node, meaning);
  const greatest = meaning?.kind === "class" ? Infinity : GREATEST_LABEL;
  const areLabels = !isFloat(dtype) && !numbers.some((value) => value < 0 || value > greatest);
  if (areLabels) return byLabel(title, [...numbers], spellNode);
  const ramp = rampOver(elements);
  return {
    title,
    ramp,
    spell: spellNode,
    colours: Array.from(numbers, (_, node) => ramp.colour(at(node))),
  };
}
