/** The series of a table of points: each column or component with one value for a point. */
import { least } from "d3-array";
import type { CallOptions, Label, Table } from "deckle";
import { readAliases } from "../../state/genes";
import { FEW_COMPONENTS } from "../../state/labels";
import { type Band, type Lane, Lanes } from "../../state/lanes";

const MOST_MATCHES = 64;

/** Something to choose. */
export interface Option {
  /** What the settings keep. */
  key: string;
  caption: string;
  detail?: string;
}

export interface Series extends Lane, Option {
  detail: string;
  /** Its label and any other names, in lower case. */
  spellings: string[];
}

/** By column, the other names that the file has for each label. */
type Aliases = ReadonlyMap<string, readonly string[][]>;

const labelsAcross = ({ column, plane }: Band) =>
  (plane && column.axes?.[plane.across]?.labels) ?? [];

/** By its label where that tells it apart, so that a key outlives the removal of other labels. */
function keyOf(band: Band, offset: number): string {
  if (!band.plane) return band.column.name;
  const labels = labelsAcross(band);
  const label = labels[offset];
  const isNamed = typeof label === "string" && labels.indexOf(label) === offset;
  return `${band.column.name}[${isNamed ? JSON.stringify(label) : offset}]`;
}

function offsetOf(band: Band, key: string): number | undefined {
  const { name } = band.column;
  if (!band.plane) return key === name ? 0 : undefined;
  if (!key.startsWith(`${name}[`)) return undefined;
  const subscript = key.slice(name.length + 1, -1);
  const offset = /^\d+$/.test(subscript)
    ? Number(subscript)
    : labelsAcross(band).findIndex((label) => JSON.stringify(label) === subscript);
  return offset >= 0 && offset < band.count ? offset : undefined;
}

const lower = (name: Label) => `${name}`.toLowerCase();

export class SeriesList {
  readonly #lanes: Lanes;
  readonly #bands: Band[];
  readonly #aliases: Aliases;

  constructor(points: Table, aliases: Aliases) {
    this.#lanes = new Lanes(points);
    this.#bands = this.#lanes.bands.filter(
      ({ column }) => column.kind !== "ragged" && !/object|complex/.test(column.dtype),
    );
    this.#aliases = aliases;
  }

  /** Those that stand alone or among a few. */
  get narrow(): Series[] {
    return this.#bands
      .filter(({ count }) => count <= FEW_COMPONENTS)
      .flatMap((band) => this.#first(band));
  }

  /** The first components of a column. */
  of(column: string): Series[] {
    return this.#bands
      .filter((band) => band.column.name === column)
      .flatMap((band) => this.#first(band));
  }

  withKey(key: string): Series | undefined {
    for (const band of this.#bands) {
      const offset = offsetOf(band, key);
      if (offset !== undefined) return this.#at(band, offset);
    }
    return undefined;
  }

  /** Those whose column, subscript or any name has some text, in any case. Whole matches lead. */
  search(query: string): Series[] {
    const text = lower(query.trim());
    const isWhole = ({ spellings }: Series) => Number(spellings.includes(text));
    return this.#bands
      .flatMap((band) => this.#matches(band, text).map((offset) => this.#at(band, offset)))
      .sort((a, b) => isWhole(b) - isWhole(a));
  }

  #matches(band: Band, text: string): number[] {
    const column = lower(band.column.name);
    // As in `X_pca[49]` or `pca 49`.
    const [, owner, position] = /^(.+?)[\s[]+(\d+)\]?$/.exec(text) ?? [];
    const whole = owner && band.plane && column.includes(owner) ? [Number(position)] : [];
    const partial: number[] = [];
    for (const [offset, label] of text ? labelsAcross(band).entries() : []) {
      const names = [label, ...this.#aliasesOf(band, offset)].map(lower);
      if (names.includes(text)) whole.push(offset);
      else if (names.some((name) => name.includes(text))) partial.push(offset);
    }
    const first = column.includes(text) ? Array(MOST_MATCHES).keys() : [];
    const offsets = [...new Set([...whole, ...partial, ...first])];
    return offsets.filter((offset) => offset < band.count).slice(0, MOST_MATCHES);
  }

  #aliasesOf({ column }: Band, offset: number): string[] {
    return this.#aliases.get(column.name)?.[offset] ?? [];
  }

  #first(band: Band): Series[] {
    return Array.from({ length: Math.min(band.count, FEW_COMPONENTS) }, (_, k) =>
      this.#at(band, k),
    );
  }

  #at(band: Band, offset: number): Series {
    const lane = this.#lanes.lane(band, offset);
    const names = [...new Set([lane.title, ...this.#aliasesOf(band, offset)])];
    // A gene's symbol is shorter than its id.
    const shortest = least(names, ({ length }) => length);
    // A label that another column has too comes with its column's name.
    const isShared = labelsAcross(band).length > 0 && lane.name !== lane.title;
    const title = isShared ? `${band.column.name}[${lane.title}]` : lane.title;
    return {
      ...lane,
      key: keyOf(band, offset),
      caption: shortest === lane.title ? title : `${shortest} · ${title}`,
      detail: labelsAcross(band).length
        ? (names.slice(1).find((name) => name !== shortest) ?? band.column.dtype)
        : lane.detail,
      spellings: names.map(lower),
    };
  }
}

export async function readSeries(points: Table, call: CallOptions): Promise<SeriesList> {
  const aliases = new Map<string, string[][]>();
  for (const { name, shape, axes } of points.columns) {
    if (shape.length === 2 && axes?.[1]?.labels)
      aliases.set(name, await readAliases(points, name, call));
  }
  return new SeriesList(points, aliases);
}
