/** Changes the steps on show, and tells the user what that does to their edits. */
import type { CallOptions, Step } from "deckle";
import { formatAll, plural } from "../text/format";
import { type Anchored, anchor } from "./anchors";
import { closeChain, type Shown } from "./chain";
import type { Edit } from "./changes";
import type { Edited } from "./edited";
import type { Questions } from "./questions";
import { nameOfStep } from "./step-words";
import type { Notice } from "./tasks";

const MOST_NAMED = 3;

function named(steps: readonly Step[]): string {
  const names = steps.slice(0, MOST_NAMED).map(nameOfStep);
  if (steps.length > MOST_NAMED) names.push(plural(steps.length - MOST_NAMED, "other step"));
  return formatAll(names);
}

const lossQuestion = (lost: readonly Step[]) => ({
  title: "Some edits would be dropped",
  paragraphs: [
    `After this change, not all the cells of ${named(lost)} can be found.`,
    "The edits of those cells can be dropped, and Undo brings them back.",
  ],
  answers: ["Drop those edits"],
  refusal: "Cancel",
});

/** Typed rows are the same wherever they stand, but a filter or a split now meets other values. */
export function moveNotice({ moved }: Anchored): Notice | null {
  const affected = moved.filter(({ op }) => op !== "select");
  if (!affected.length) return null;
  const message = `To keep the edits on their rows, they now come before ${named(affected)}.`;
  return { tone: "warning", message };
}

/** The tables of other steps on the same table. It asks before it gives up an edit. */
export async function revise(
  { editedRows, ask }: Edited & Questions,
  old: Shown,
  steps: readonly Step[],
  build: (steps: Step[], from: Shown) => Promise<Shown>,
  call: CallOptions,
  work: AbortController,
): Promise<Anchored> {
  const rowsOf = (edit: Edit) => editedRows(old, edit, call);
  const anchored = await anchor(old, steps, { build, rowsOf, call });
  try {
    if (anchored.lost.length) await ask(lossQuestion(anchored.lost), work);
    return anchored;
  } catch (error) {
    closeChain(anchored.shown.chain, old.chain);
    throw error;
  }
}
