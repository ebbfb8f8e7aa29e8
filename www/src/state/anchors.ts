/**
 * Keeps edits on their rows when the steps before them change. An edit gets the positions that its
 * rows have now, and a step that would leave some of them out is moved behind it.
 */
import type { CallOptions, Step } from "deckle";
import { same } from "../text/data";
import { closeChain, type Shown } from "./chain";
import {
  type Change,
  changedColumns,
  type Edit,
  isChange,
  isEdit,
  namesPositions,
} from "./changes";
import { countRuns, formatRuns, holds, type Run, runsOf, united } from "./rows";
import { areGroups, choosesRows, stageStart, startsStage } from "./steps";

interface Means {
  /** Makes the tables of these steps, keeping those that they share with `from`. */
  build(steps: Step[], from: Shown): Promise<Shown>;
  /** The numbers of the rows that one of the old edits changes. */
  rowsOf(edit: Edit): Promise<readonly Run[]>;
  call: CallOptions;
}

export interface Anchored {
  shown: Shown;
  /** The steps that now come after edits that they came before. */
  moved: Step[];
  /** The changes that were left out, or left out in part, because their cells have gone. */
  lost: Change[];
}

/** Where the rows with some numbers are, and whether they are all there. */
type Finder = (numbers: readonly Run[]) => { positions: readonly Run[]; hasAll: boolean };

/** All that a row's number depends on. An item's changes with the lengths of the lists before it. */
function numbering(steps: readonly Step[]): unknown[] {
  return steps.slice(0, stageStart(steps)).flatMap((step): unknown[] => {
    if (isEdit(step)) return Object.values(step.values).filter((own) => typeof own === "object");
    return choosesRows(step) || step.op === "withMeaning" ? [] : [step];
  });
}

/** It goes through the table once, for all the numbers that will be asked for. */
async function finderIn({ view, table }: Shown, wanted: readonly Run[], call: CallOptions) {
  if (!view.steps.some((step) => choosesRows(step) || startsStage(step))) {
    return ((positions) => ({ positions, hasAll: true })) satisfies Finder;
  }
  const all = await table.indices(call);
  const candidates: number[] = [];
  for (const [position, number] of all.entries())
    if (holds(wanted, number)) candidates.push(position);
  const numberAt = (position: number) => all[position] ?? -1;
  return ((numbers) => {
    const found = candidates.filter((position) => holds(numbers, numberAt(position)));
    const hasAll = countRuns(runsOf(found.map(numberAt))) === countRuns(numbers);
    return { positions: runsOf(found), hasAll };
  }) satisfies Finder;
}

/** Moves the step at `from` behind the one at `to`, and behind the changes that follow that. */
function movedBehind(steps: readonly Step[], from: number, to: number): Step[] {
  const next = steps.findIndex((step, k) => k > to && !isChange(step));
  const end = next < 0 ? steps.length : next;
  return steps.toSpliced(end, 0, ...steps.slice(from, from + 1)).toSpliced(from, 1);
}

/** Goes from one view to other steps on the same table. Its changes are known by their identity. */
export async function anchor(old: Shown, wanted: readonly Step[], means: Means): Promise<Anchored> {
  const { build, rowsOf, call } = means;
  const before = (step: Step) => old.view.steps.slice(0, old.view.steps.indexOf(step));
  const firstNew = wanted.findIndex((step, k) => step !== old.view.steps[k]);
  const adrift = (firstNew < 0 ? [] : wanted.slice(firstNew))
    .filter(namesPositions)
    .filter((step) => old.view.steps.includes(step));
  const numbers = new Map<Step, readonly Run[]>();
  for (const edit of adrift.filter(isEdit)) {
    if (!areGroups(before(edit))) numbers.set(edit, await rowsOf(edit));
  }
  const allNumbers = united([...numbers.values()].flat());

  let built = old;
  async function advance(steps: Step[]): Promise<Shown> {
    const next = await build(steps, built);
    closeChain(built.chain, [...next.chain, ...old.chain]);
    built = next;
    return next;
  }

  async function hasItsRows(step: Step, placed: Step[]): Promise<boolean> {
    const [then, now] = [old.chain[before(step).length], (await advance(placed)).table];
    const [theirs, ours] = [await then?.indices(call), await now.indices(call)];
    return ours.length === theirs?.length && ours.every((number, k) => number === theirs[k]);
  }

  async function arrange(order: readonly Step[], moved: Step[]): Promise<Anchored> {
    const placed: Step[] = [];
    const lost: Change[] = [];
    let find: Finder | undefined;
    for (const [k, step] of order.entries()) {
      if (!isEdit(step)) find = undefined;
      if (!namesPositions(step) || !adrift.includes(step)) placed.push(step);
      else if (areGroups(placed) || !same(numbering(placed), numbering(before(step))))
        lost.push(step);
      else if (!isEdit(step)) ((await hasItsRows(step, placed)) ? placed : lost).push(step);
      else {
        find ??= await finderIn(await advance(placed), allNumbers, call);
        const { positions, hasAll } = find(numbers.get(step) ?? []);
        const culprit = order.slice(stageStart(order.slice(0, k)), k).findLast(choosesRows);
        if (!hasAll && culprit) {
          return arrange(movedBehind(order, order.indexOf(culprit), k), [culprit, ...moved]);
        }
        const hasColumns = !changedColumns(step).some((name) => isGone(name, step));
        if (!hasAll || !hasColumns) lost.push(step);
        if (positions.length && hasColumns) placed.push({ ...step, rows: formatRuns(positions) });
      }
    }
    return { shown: await advance(placed), moved: [...new Set(moved)], lost };
  }

  /** A name that was never a whole column is for the package to judge. */
  function isGone(name: string, edit: Edit): boolean {
    const [then, now] = [old.chain[before(edit).length], built.table].map((table) =>
      table?.columns.some((column) => column.name === name),
    );
    return Boolean(then && !now);
  }

  try {
    return await arrange(wanted, []);
  } catch (error) {
    closeChain(built.chain, old.chain);
    throw error;
  }
}
