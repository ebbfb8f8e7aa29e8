// How a table was made. The wasm checks and applies steps; this only writes them down.
import { spellCells, spellColumns } from "./step-data.js";
import type {
  Meaning,
  Names,
  OtherTable,
  SampleOptions,
  SplitOptions,
  Step,
  StepData,
} from "./types.js";
import type { Index, Label, Slice } from "./values.js";

/** Values by column, which are spelled with the rest of their step. */
type Data = Record<string, StepData>;

/** The steps for each method of the wasm that makes tables, given arguments that it accepted. */
const SPELLINGS = {
  apply: ([steps]: [Step[]]) => steps,
  select: ([index]: [Index]) => [{ op: "pick", rows: spellIndex(index) }],
  filter: ([expression]: [string]) => [{ op: "filter", expression }],
  sort: ([column, descending]: [string, boolean]) => [{ op: "sort", column, descending }],
  extract: ([names]: [string | string[]]) => [{ op: "extract", columns: [names].flat() }],
  keepLabels: ([column, labels]: [string, Label[]]) => [{ op: "keepLabels", column, labels }],
  labels: ([column]: [string]) => [{ op: "labels", column }],
  withMeaning: ([column, meaning]: [string, Meaning?]) => [{ op: "withMeaning", column, meaning }],
  withColumns: ([columns]: [Data]) => [{ op: "withColumns", columns }],
  edit: ([index, values]: [Index, Data]) => [{ op: "edit", rows: spellIndex(index), values }],
  groupBy: ([column]: [string]) => [{ op: "groupBy", column }],
  items: ([column, labels]: [string?, boolean?]) => [
    { op: "items", column, labels: labels || undefined },
  ],
  children: () => [{ op: "children" }],
  parents: () => [{ op: "parents" }],
  aggregate: ([by, columns]: [Names?, Record<string, string>?]) => [
    { op: "aggregate", by: listed(by) ?? [], columns: columns ?? {} },
  ],
  distinct: ([columns]: [Names?]) => [{ op: "distinct", columns: listed(columns) }],
  duplicates: ([columns]: [Names?]) => [{ op: "duplicates", columns: listed(columns) }],
  among: ([{ trail, file, hashes }, columns, isWithin]: [Other, Names?, boolean?]) => [
    {
      op: isWithin ? "within" : "without",
      tables: [{ file, ...trail.start, steps: trail.steps, hashes }],
      columns: listed(columns),
    },
  ],
  sampleByLabel: ([column, options]: [string, SampleOptions]) => [sampleStep(column, options)],
  split: ([options]: [SplitOptions], position) => [splitStep(position, options)],
} satisfies Record<string, (args: never, position: number) => Step[]>;

export type Deriving = keyof typeof SPELLINGS;

/** Where a table begins, before any step. */
export type Start = Pick<OtherTable, "path" | "declaration" | "inventory">;

/** A table that a call compared rows with. */
type Other = { trail: Trail } & Pick<OtherTable, "file" | "hashes">;

/** A call that made tables, and which of them is meant. */
export interface Derivation {
  method: Deriving;
  args: unknown[];
  position: number;
}

/**
 * The steps that led to a table. Each table adds one link to those of the table before it, and a
 * link is spelled out only when it is first asked for.
 */
export class Trail {
  readonly start: Start;
  readonly #before: Trail | undefined;
  #own: Derivation | Step[];
  #all: readonly Step[] | undefined;

  constructor(start: Start, before?: Trail, derivation?: Derivation) {
    this.start = start;
    this.#before = before;
    this.#own = derivation ?? [];
  }

  followedBy(derivation: Derivation): Trail {
    return new Trail(this.start, this, derivation);
  }

  get steps(): readonly Step[] {
    if (!this.#all) {
      const links: Step[][] = [];
      for (let link: Trail | undefined = this; link; link = link.#before) links.push(link.#spell());
      this.#all = Object.freeze(links.reverse().flat());
    }
    return this.#all;
  }

  #spell(): Step[] {
    if (!Array.isArray(this.#own)) {
      const { method, args, position } = this.#own;
      this.#own = SPELLINGS[method](args as never, position).map(frozenStep);
    }
    return this.#own;
  }
}

function frozenStep(step: Step): Step {
  if (step.op === "withColumns")
    return Object.freeze({ ...step, columns: spellColumns(step.columns) });
  if (step.op === "edit") return Object.freeze({ ...step, values: spellCells(step.values) });
  return frozen(step);
}

/** A step, or a part of one, as JSON would give it back. */
function frozen<T extends object>(step: T): T {
  const given = Object.entries(step).filter(([, value]) => value !== undefined && value !== null);
  const fields = given.map(([name, value]) => [name, plain(value)]);
  return Object.freeze(Object.fromEntries(fields));
}

function plain(value: unknown): unknown {
  if (Array.isArray(value)) return Object.freeze(value.map(plain));
  if (typeof value === "object" && value !== null) return frozen(value);
  if (typeof value !== "bigint") return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
}

function listed(names: Names | undefined): readonly string[] | undefined {
  return typeof names === "string" ? [names] : names;
}

function splitStep(position: number, options: SplitOptions): Step {
  const { validation, test, shuffle, seed, stratify, groups } = options;
  return {
    op: "split",
    side: (["train", "validation"] as const)[position] ?? "test",
    validation: validation ?? 0.2,
    test,
    shuffle: shuffle ?? (seed !== undefined && seed !== null),
    seed: seed ?? 0,
    stratify,
    groups,
  };
}

function sampleStep(column: string, options: SampleOptions): Step {
  const { samplesPerLabel, withReplacement, size, seed } = options;
  return {
    op: "sample",
    column,
    samplesPerLabel: samplesPerLabel ?? 2,
    withReplacement: withReplacement ?? false,
    size,
    seed: seed ?? 0,
  };
}

function spellIndex(index: Index): string {
  if (typeof index !== "object") return `${index}`;
  return "length" in index ? spellList(index) : spellSlice(index);
}

function spellSlice({ start, stop, step }: Slice): string {
  const most = Number.MAX_SAFE_INTEGER;
  const [from, to, by] = [start, stop, step].map((bound) =>
    bound === undefined || bound === null ? "" : Math.min(most, Math.max(-most, Number(bound))),
  );
  return by === "" ? `${from}:${to}` : `${from}:${to}:${by}`;
}

/** Positions or a mask, with consecutive rows as one slice. */
function spellList(index: ArrayLike<number | bigint | boolean>): string {
  const parts: string[] = [];
  let [start, stop] = [0, 0];
  const endRun = () => {
    if (stop > start) parts.push(stop === start + 1 ? `${start}` : `${start}:${stop}`);
  };
  for (let at = 0; at < index.length; at++) {
    const entry = index[at];
    if (entry === false) continue;
    const row = entry === true ? at : Number(entry);
    // A slice that counted up from the end would stop at 0.
    if (row !== stop || start < 0) {
      endRun();
      start = row;
    }
    stop = row + 1;
  }
  endRun();
  return parts.join(", ");
}
