/**
 * The way from a file's rows to those shown. A stage is the steps between two changes of what a row
 * is. No filter, sort or draw is repeated in Python: going back from the last stage, each one says
 * which rows it needs of the one before, and the script gets those as numbers.
 */
import type { CallOptions, Step, Table } from "deckle";
import { borrow } from "../state/tables";
import { addOwners, type Edit, extract, keepLabels, toGroups, toItems } from "./edits";
import {
  at,
  firstAtLeast,
  locate,
  numbersOf,
  ownerColumn,
  pointersOf,
  type Rows,
  readOwners,
} from "./numbers";
import { NoScript } from "./script";

export interface Link {
  step: Step;
  before: Table;
  after: Table;
}

export interface Stage {
  /** The step that began it, and the stage that ended there. */
  origin?: Link & { stage: Stage };
  start: Table;
  end: Table;
  /** Its steps that change columns. */
  edits: Edit[];
}

export interface Plan {
  /** The stage whose rows are read from the file. */
  source: Stage;
  rows: Float64Array;
  edits: Edit[];
}

/** The last stage of some steps. */
export function lastStage(base: Table, links: readonly Link[]): Stage {
  let stage: Stage = { start: base, end: base, edits: [] };
  for (const link of links) {
    const { step, before, after } = link;
    switch (step.op) {
      case "groupBy":
      case "items":
      case "labels":
      case "children":
      case "parents":
        stage = { origin: { ...link, stage }, start: after, end: after, edits: [] };
        break;
      case "extract":
        stage.edits.push(extract(before, step.columns));
        break;
      case "keepLabels":
        stage.edits.push(keepLabels(before, after, step.labels));
        break;
      case "withColumns":
      case "edit":
      case "aggregate":
        throw new NoScript("Their values were changed or computed here.");
      case "select":
      case "pick":
      case "filter":
      case "sort":
      case "split":
      case "sample":
      case "distinct":
      case "duplicates":
      case "within":
      case "without":
      case "withMeaning":
        break;
      default:
        step satisfies never;
    }
    stage.end = after;
  }
  return stage;
}

const namesOf = ({ columns }: Table) => columns.map(({ name }) => name);

const showsOwners = ({ start, end }: Stage) =>
  start.layout === "items" && namesOf(end).includes(ownerColumn(start));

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
  }
  return followedBy(plan, ...stage.edits);
}

/** The stage before some groups, if these items of theirs are simply its rows again. */
function ungrouped(items: Table, { origin, edits }: Stage): Stage | undefined {
  if (origin?.step.op !== "groupBy" || edits.length) return undefined;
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
  const { positions, owners } = await locate(items, wanted, showsOwners(stage), call);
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
  const holders = positions.map((position) => firstAtLeast(pointers, position + 1) - 1);
  const needed = holders.toSorted().filter((row, k, all) => row !== all[k - 1]);
  const neededPointers = pointersOf(at(sizes, needed));
  const picked = holders.map(
    (row, k) =>
      (neededPointers[firstAtLeast(needed, row)] ?? 0) + (positions[k] ?? 0) - (pointers[row] ?? 0),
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
  const numbers = await numbersOf(table, call);
  if (!showsOwners(stage)) return { numbers };
  return { numbers, owners: await readOwners(table, ownerColumn(stage.start), call) };
}

export const planFor = async (stage: Stage, call: CallOptions) =>
  planRows(stage, await rowsOf(stage, stage.end, call), call);
