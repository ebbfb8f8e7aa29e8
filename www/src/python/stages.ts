/**
 * The way from a file's rows to those shown. A stage is the steps between two changes of what a row
 * is. No filter, sort or draw is repeated in Python: going back from the last stage, each one says
 * which rows it needs of the one before, and the script gets those as numbers.
 */
import { bisectLeft } from "d3-array";
import type { CallOptions, Step, Table } from "deckle";
import { type Effect, effectOf, startsStage } from "../state/steps";
import { borrow } from "../state/tables";
import { aggregate } from "./changes/aggregate";
import { editCells } from "./changes/cells";
import { withColumns } from "./changes/columns";
import { type Places, placesAmong } from "./changes/places";
import { addOwners, type Edit, extract, keepLabels, toGroups, toItems } from "./edits";
import {
  at,
  evaluate,
  locate,
  ownerColumn,
  pointersOf,
  type Rows,
  readOwners,
  toNumbers,
} from "./numbers";
import { NoScript } from "./script";

export interface TakenStep {
  step: Step;
  before: Table;
  after: Table;
}

export interface Stage {
  /** The step that began it, and the stage that ended there. */
  origin?: TakenStep & { stage: Stage };
  start: Table;
  end: Table;
  /** Its steps after that one. */
  links: TakenStep[];
}

export interface Plan {
  /** The stage whose rows are read from the file. */
  source: Stage;
  rows: Float64Array;
  edits: Edit[];
}

const anyChanges = (links: readonly TakenStep[], ...effects: Effect[]) =>
  links.some(({ step }) => effects.includes(effectOf(step)));

/** The last stage of some steps. */
export function lastStage(base: Table, links: readonly TakenStep[]): Stage {
  let stage: Stage = { start: base, end: base, links: [] };
  for (const link of links) {
    const { step, after } = link;
    if (startsStage(step)) {
      stage = { origin: { ...link, stage }, start: after, end: after, links: [] };
    } else {
      stage.links.push(link);
      stage.end = after;
    }
  }
  return stage;
}

/** `table` is one of the stage's. Groups and figures have no source rows, but a number all the same. */
async function numbersOf({ origin }: Stage, table: Table, call: CallOptions) {
  const isMade = origin?.step.op === "groupBy" || origin?.step.op === "aggregate";
  return isMade ? toNumbers(await evaluate(table, "row()", call)) : table.indices(call);
}

/** What a stage's steps do to the columns of some of its rows. */
async function editsOf(stage: Stage, wanted: Rows, call: CallOptions): Promise<Edit[]> {
  const { numbers, positions } = wanted;
  const edits: Edit[] = [];
  for (const [k, { step, before, after }] of stage.links.entries()) {
    const find = async (): Promise<Places> =>
      positions && !anyChanges(stage.links.slice(k), "rows")
        ? { numbers, positions, twins: [] }
        : placesAmong(await numbersOf(stage, before, call), numbers);
    if (step.op === "extract") edits.push(extract(before, step.columns));
    if (step.op === "keepLabels") edits.push(keepLabels(before, after, step.labels));
    if (step.op === "withColumns") {
      edits.push(withColumns(before, Object.entries(step.columns), await find(), call));
    }
    if (step.op === "edit") {
      const picked = before.apply([{ op: "pick", rows: step.rows }], call);
      const edited = await borrow(picked, (rows) => numbersOf(stage, rows, call));
      const names = Object.keys(step.values);
      edits.push(editCells({ before, after, names, edited, places: await find(), call }));
    }
  }
  return edits;
}

const namesOf = ({ columns }: Table) => columns.map(({ name }) => name);

/** Whether the stage ends with the column of its items' owners, as that was made. */
function showsOwners({ start, end, links }: Stage): boolean {
  const owner = ownerColumn(start);
  const setsOwner = ({ step }: TakenStep) =>
    (step.op === "edit" && Object.hasOwn(step.values, owner)) ||
    (step.op === "withColumns" && Object.hasOwn(step.columns, owner));
  return start.layout === "items" && namesOf(end).includes(owner) && !links.some(setsOwner);
}

const followedBy = (plan: Plan, ...edits: Edit[]) => ({
  ...plan,
  edits: [...plan.edits, ...edits],
});

/** How to make some rows of a stage, with the columns that it ends with. */
async function planRows(stage: Stage, wanted: Rows, call: CallOptions): Promise<Plan> {
  const { origin, start } = stage;
  let plan: Plan = { source: stage, rows: wanted.numbers, edits: [] };
  if (origin?.step.op === "groupBy") {
    const [sizes, numbers] = await borrow(start.select(wanted.numbers, call), async (groups) => [
      await groups.sizes(undefined, call),
      await borrow(groups.items(undefined, call), (members) => members.indices(call)),
    ]);
    const members = await planRows(origin.stage, { numbers }, call);
    plan = followedBy(members, toGroups(origin.before, origin.step.column, sizes));
  } else if (origin?.step.op === "items") {
    plan = await planItems(stage, origin.stage, origin.step.column, wanted, call);
  } else if (origin?.step.op === "aggregate") {
    const figures = aggregate(origin.before, start, origin.step, wanted.numbers, call);
    plan = followedBy(await planFor(origin.stage, call), figures);
  }
  return followedBy(plan, ...(await editsOf(stage, wanted, call)));
}

/** The stage before some groups, if these items of theirs are simply its rows again. */
function ungrouped(items: Table, { origin, links }: Stage): Stage | undefined {
  if (origin?.step.op !== "groupBy" || anyChanges(links, "columns", "values")) return undefined;
  const [names, earlier] = [namesOf(items).slice(1), new Set(namesOf(origin.before))];
  const isSame = names.length === earlier.size && names.every((name) => earlier.has(name));
  const hasRecords = origin.before.columns.some(({ kind }) => kind === "record");
  // A lone column of records is taken apart into its fields.
  return isSame && !(hasRecords && names.length < 3) ? origin.stage : undefined;
}

async function planItems(
  stage: Stage,
  parent: Stage,
  named: string | undefined,
  wanted: Rows,
  call: CallOptions,
): Promise<Plan> {
  const items = stage.start;
  const needsOwners = showsOwners(stage) || anyChanges(stage.links, "values");
  const { positions, owners } = await locate(items, wanted, needsOwners, call);
  const members = ungrouped(items, parent);
  const isWhole = named === undefined || namesOf(parent.end).includes(named);
  if (members && isWhole) {
    const plan = await planRows(members, { numbers: wanted.numbers }, call);
    return followedBy(plan, addOwners(members.end, ownerColumn(items), owners));
  }

  const column = named ?? parent.end.mainColumn;
  if (column === null) throw new NoScript("These items are of a column that is not shown.");
  const sizes = await parent.end.sizes(column, call);
  const pointers = pointersOf(sizes);
  const holders = positions.map((position) => bisectLeft(pointers, position + 1) - 1);
  const needed = holders.toSorted().filter((row, k, all) => row !== all[k - 1]);
  const neededPointers = pointersOf(at(sizes, needed));
  const picked = holders.map(
    (row, k) =>
      (neededPointers[bisectLeft(needed, row)] ?? 0) + (positions[k] ?? 0) - (pointers[row] ?? 0),
  );
  const rows = await borrow(parent.end.select(needed, call), (some) => rowsOf(parent, some, call));
  const count = neededPointers.at(-1) ?? 0;
  return followedBy(
    await planRows(parent, rows, call),
    toItems(parent.end, items, column, { owners: rows.numbers, count, picked }),
  );
}

/** `table` has the columns that its stage ends with. */
async function rowsOf(stage: Stage, table: Table, call: CallOptions): Promise<Rows> {
  const numbers = await numbersOf(stage, table, call);
  if (!showsOwners(stage)) return { numbers };
  return { numbers, owners: await readOwners(table, ownerColumn(stage.start), call) };
}

/** How to make all the rows that a stage ends with. */
export async function planFor(stage: Stage, call: CallOptions): Promise<Plan> {
  const rows = await rowsOf(stage, stage.end, call);
  return planRows(stage, { ...rows, positions: rows.numbers.map((_, row) => row) }, call);
}
