/** Which of the changes on show a download holds. */
import { type CallOptions, DeckleError, type Finding, type Table } from "deckle";
import type { Shown } from "../state/chain";
import { type Change, changedColumns, isChange, isEdit } from "../state/changes";
import { type Run, runsOf, subtracted } from "../state/rows";
import { areGroups, startsStage } from "../state/steps";
import type { Store } from "../state/store";
import { borrow } from "../state/tables";

/** A name may be a label or a component, which only the package can look up. */
async function hasColumn(table: Table, name: string, call: CallOptions): Promise<boolean> {
  if (table.columns.some((column) => column.name === name)) return true;
  try {
    await borrow(table.select({ stop: 0 }, call), (none) => none.read(name, call));
    return true;
  } catch (error) {
    if (error instanceof DeckleError && ["not-found", "index", "argument"].includes(error.code))
      return false;
    throw error;
  }
}

/** The numbers of `wanted` that a table's rows have, or its groups' members. */
async function numbersAmong(
  table: Table,
  wanted: readonly Run[],
  call: CallOptions,
): Promise<Run[]> {
  if (table.layout === "groups") {
    return borrow(table.items(undefined, call), (members) => numbersAmong(members, wanted, call));
  }
  // Unlike a number, a slice takes whichever of its rows are there.
  const rows = wanted.map((run) => run.join(":")).join(", ");
  return borrow(table.apply([{ op: "select", rows }], call), async (own) =>
    runsOf(await own.indices(call)),
  );
}

async function isHeld(
  store: Store,
  shown: Shown,
  change: Change,
  parts: readonly Table[],
  call: CallOptions,
) {
  const at = shown.view.steps.indexOf(change);
  // Tables share the very objects of the steps that they share.
  const own = shown.chain[at + 1]?.steps[at];
  const heirs = parts.filter(({ steps }) => {
    const [turn, ...more] = steps.slice(at).filter(startsStage);
    return steps[at] === own && !more.length && (!turn || turn.op === "groupBy");
  });
  for (const name of changedColumns(change)) {
    if (!heirs[0] || !(await hasColumn(heirs[0], name, call))) return false;
  }
  if (!isEdit(change) || areGroups(shown.view.steps.slice(0, at))) return true;
  let absent = await store.editedRows(shown, change, call);
  for (const heir of heirs) {
    if (absent.length) absent = subtracted(absent, await numbersAmong(heir, absent, call));
  }
  return !absent.length;
}

/** The changes whose columns are in these tables, and all of whose edited rows are. */
export async function heldChanges(store: Store, parts: readonly Table[], call: CallOptions) {
  const shown = store.shown.value;
  const held: Change[] = [];
  for (const change of shown?.view.steps.filter(isChange) ?? []) {
    if (shown && (await isHeld(store, shown, change, parts, call))) held.push(change);
  }
  return held;
}

/** Whether the format had no place for one of a change's columns. */
export const wasDropped = (change: Change, warnings: readonly Finding[]) =>
  changedColumns(change).some((name) =>
    warnings.some(
      ({ code, path }) =>
        code === "dropped" && `/${path}`.endsWith(`/${name.replace(/\[.*/s, "")}`),
    ),
  );
