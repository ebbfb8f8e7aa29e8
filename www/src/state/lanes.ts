/** A lane is one column of the grid; a table's column spreads over a band of them. */
import type { Column, Index, Label, Table } from "deckle";
import { formatType } from "../text/dtypes";
import { quoteName } from "../text/names";
import { figureColumns, hasGroups } from "./inventory";
import { type Media, mediaOf } from "./media";
import type { Plane } from "./view";

export interface Band {
  column: Column;
  /** The number of its first lane, and how many it has. */
  first: number;
  count: number;
  /** Set for the item counts of the main ragged column. */
  isSize?: boolean;
  /** Set for an array with more than one axis. */
  plane?: Plane;
  /** Set for a lane that shows pictures or sounds. */
  media?: Media;
  /** Set if that lane is no column of the table, and stands before the numbers that it shows. */
  isExtra?: boolean;
  /** Set if a cell may take long to read, so that none is read unless it is in view. */
  isCostly?: boolean;
  /** Set for figures that were worked out, of which a preview has only a few digits. */
  isFigure?: boolean;
}

export interface Lane {
  band: Band;
  offset: number;
  title: string;
  detail: string;
  /** Its name for `stats`, `sort` and `groupBy`. */
  name: string;
  /** Its name in a filter. */
  expression: string;
}

/** Wider bands go last, where they hide no other column. */
const WIDE = 12;
const SCENE_COLUMNS = ["pos", "normal", "rgb"];

const spreads = ({ kind, shape }: Column) => kind !== "ragged" && shape.length > 1;

function bandsOf(table: Table, column: Column, planes: readonly Plane[]): Omit<Band, "first">[] {
  const media = mediaOf(column);
  const isFigure = figureColumns(table).includes(column.name);
  const isCostly = Boolean(media) || isFigure;
  if (!spreads(column)) return [{ column, count: 1, media, isCostly, isFigure }];
  const plane = planeOf(column, planes);
  const count = column.shape.includes(0, 1) ? 0 : (column.shape[plane.across] ?? 0);
  const numbers = { column, plane, count, isCostly };
  if (!media || !plane.allowsMedia) return [numbers];
  const name = `${column.name} (${media.meaning.kind})`;
  const shown: Column = { name, kind: "record", dtype: "object", shape: column.shape.slice(0, 1) };
  return [{ column: shown, count: 1, media, isExtra: true, isCostly }, numbers];
}

function planeOf({ name, shape }: Column, planes: readonly Plane[]): Plane {
  const fits = ({ column, across, at }: Plane) =>
    column === name &&
    across > 0 &&
    across < shape.length &&
    at.length === shape.length &&
    at.every((position, axis) => !axis || position < (shape[axis] ?? 0));
  const first = { column: name, across: shape.length - 1, at: shape.map(() => 0) };
  return planes.find(fits) ?? { ...first, allowsMedia: true };
}

/** The indices, after the row axis, that read `across` of a band's lanes. */
export const planeAxes = (plane: Plane, across: Index): Index[] =>
  plane.at.map((position, axis) => (axis === plane.across ? across : position)).slice(1);

/** The indices, after the row axis, that read one lane. */
export const laneAxes = ({ band, offset }: Lane) =>
  band.plane ? planeAxes(band.plane, offset) : [];

/** How a filter names a row's item count. */
export function sizeExpression({ columns, mainColumn }: Table): string {
  const shadowed = columns.some(({ name }) => name === "size");
  return shadowed && mainColumn ? `len(${quoteName(mainColumn)})` : "size";
}

export class Lanes {
  readonly bands: Band[] = [];
  readonly count: number = 0;
  readonly #table: Table;
  #labelUses?: Map<Label, number>;

  constructor(table: Table, hidden: readonly string[] = [], planes: readonly Plane[] = []) {
    this.#table = table;
    const leading = table.layout === "superpoint" ? [table.mainColumn, ...SCENE_COLUMNS] : [];
    const rank = ({ column }: Pick<Band, "column">) => {
      if (leading.includes(column.name)) return leading.indexOf(column.name) - leading.length;
      return spreads(column) && (column.shape.at(-1) ?? 0) > WIDE ? 1 : 0;
    };
    const left = new Set(hidden);
    const columns = table.columns.filter(({ name }) => !left.has(name));
    const bands = columns
      .flatMap((column) => bandsOf(table, column, planes))
      .sort((a, b) => rank(a) - rank(b));
    if (hasGroups(table) && sizeExpression(table) === "size") {
      const column: Column = { name: "size", kind: "dense", dtype: "int64", shape: [table.length] };
      const firstRagged = bands.findIndex((band) => band.column.kind === "ragged");
      bands.splice(Math.max(0, firstRagged), 0, { column, count: 1, isSize: true });
    }
    for (const band of bands.filter(({ count }) => count)) {
      this.bands.push({ ...band, first: this.count });
      this.count += band.count;
    }
  }

  /** The lane with this number, or the nearest one. */
  at(index: number): Lane | undefined {
    const band = this.bands.findLast(({ first }) => first <= index);
    return band && this.lane(band, Math.min(index - band.first, band.count - 1));
  }

  /** The lane that has this title, name or label, and the plane that a subscript asks for. */
  find(name: string): { lane: number; plane?: Plane } | undefined {
    const [, owner, subscripts = ""] = /^(.*?)((?:\[\d+\])+)$/.exec(name) ?? [];
    const at = [0, ...(subscripts.match(/\d+/g) ?? []).map(Number)];
    for (const { column, first, plane } of this.bands) {
      if (column.name === name) return { lane: first };
      if (!plane) continue;
      const labels = column.axes?.[plane.across]?.labels;
      const label = labels?.findIndex((other) => `${other}` === name) ?? -1;
      if (label >= 0) return { lane: first + label };
      const isWithin = at.every((position, axis) => !axis || position < (column.shape[axis] ?? 0));
      if (owner === column.name && at.length === plane.at.length && isWithin) {
        return { lane: first + (at[plane.across] ?? 0), plane: { ...plane, at } };
      }
    }
    return undefined;
  }

  /** The first lanes of a band, `most` at most. */
  of(band: Band, most = band.count): Lane[] {
    return Array.from({ length: Math.min(band.count, most) }, (_, k) => this.lane(band, k));
  }

  lane(band: Band, offset: number): Lane {
    const { column, plane } = band;
    const stored = band.media?.column ?? column;
    const whole = {
      band,
      offset,
      title: stored.name,
      detail: band.isSize ? "items" : formatType(stored),
      name: column.name,
      expression: quoteName(column.name),
    };
    if (!plane) return whole;

    const position = plane.at.map((at, axis) => (axis === plane.across ? offset : at)).slice(1);
    const subscript = position.map((at) => `[${at}]`).join("");
    const label = column.axes?.[plane.across]?.labels?.[offset];
    const component = {
      ...whole,
      title: band.count === 1 && position.length === 1 ? column.name : column.name + subscript,
      detail: column.dtype,
      name: column.name + subscript,
      expression: whole.expression + subscript,
    };
    if (label === undefined) return component;
    const owner = position.length > 1 ? component.name : column.name;
    const labelled = { ...component, title: `${label}`, detail: `${owner} · ${column.dtype}` };
    return typeof label === "string" && position.length === 1 && this.#isUnique(label)
      ? { ...labelled, name: label, expression: quoteName(label) }
      : labelled;
  }

  /** Whether a label names one thing in the whole table. */
  #isUnique(label: string): boolean {
    if (!this.#labelUses) {
      this.#labelUses = new Map();
      for (const { name, axes } of this.#table.columns) {
        for (const use of [name, ...(axes?.at(-1)?.labels ?? [])]) {
          this.#labelUses.set(use, (this.#labelUses.get(use) ?? 0) + 1);
        }
      }
    }
    return this.#labelUses.get(label) === 1;
  }
}
