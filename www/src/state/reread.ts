/** Reads the open file again with other text options. */
import { type CallOptions, DeckleError, type Table, type TextOptions } from "deckle";
import { same } from "../text/data";
import { describeChange } from "../text/options";
import type { Apply, Shown } from "./chain";
import { type Change, isChange, isEdit, namesPositions } from "./changes";
import { numbersUnder } from "./edited";
import { nameOfStep } from "./step-words";
import { choosesRows, startsStage } from "./steps";
import type { Store } from "./store";
import { messageOf } from "./tasks";
import type { Step } from "./view";

const isByNumber = (step: Step) => step.op === "select" || step.op === "pick" || isChange(step);

/** With another of these, a file may have as many rows as before and yet number them otherwise. */
const NUMBERING = ["header", "blankRows", "orient", "rowsKey", "shards", "subset"] as const;

/** Whether a change would meet the same rows in a new table, given that they have kept their numbers. */
async function meetsItsRows(old: Shown, change: Change, table: Table, call: CallOptions) {
  const at = old.view.steps.indexOf(change);
  const earlier = old.view.steps.slice(0, at);
  if (earlier.some(startsStage)) return false;
  if (!isEdit(change)) return !earlier.some(choosesRows);
  const then = await numbersUnder(old.chain[at] ?? old.base, change, call);
  return same(then, await numbersUnder(table, change, call));
}

/** Keeps the steps that still apply, and names the others. Undo goes back to the old reading. */
export async function reread(store: Store, text: TextOptions): Promise<boolean> {
  const { opened, shown, display, notice, openSource } = store;
  const before = opened.value;
  if (!before) return false;
  const old = shown.value;
  const view = old?.view;
  const steps = view?.steps ?? [];
  const rowsBefore = old?.base.length;
  let rowsNow: number | undefined;
  const leftOut: string[] = [];
  const leaveOut = (step: Step, why: string) => {
    leftOut.push(`The step ${nameOfStep(step)} was left out. ${why}`);
    return undefined;
  };

  const apply: Apply = async (table, step, call) => {
    rowsNow ??= table.length;
    const keepsPlaces =
      rowsNow === rowsBefore && steps.slice(0, steps.indexOf(step)).every(isByNumber);
    const keepsNumbers =
      rowsNow === rowsBefore && NUMBERING.every((name) => text[name] === before.text[name]);
    try {
      const fits = namesPositions(step)
        ? keepsNumbers && old && (await meetsItsRows(old, step, table, call))
        : step.op !== "pick" || keepsPlaces;
      if (!fits) return leaveOut(step, "Other rows may stand there now.");
      return await table.apply([step], call);
    } catch (error) {
      if (error instanceof DeckleError && error.code === "aborted") throw error;
      return leaveOut(step, messageOf(error));
    }
  };
  const saved = { text, view, display: display.value };
  if (!(await openSource(before.source, saved, { apply }))) return false;
  notice.value ??= {
    tone: leftOut.length ? "warning" : "info",
    message: `Read again with ${describeChange(before.text, text)}. Undo goes back.`,
    details: leftOut,
  };
  return true;
}
