/** The work that leads to another file or view, which later such work overtakes. */
import type { Step, View } from "./view";

const VERBS: Partial<Record<Step["op"], string>> = {
  filter: "Filtering",
  sort: "Sorting",
  groupBy: "Grouping",
  aggregate: "Aggregating",
  split: "Splitting",
  sample: "Sampling",
};

/** What the progress bar calls the work of reaching a view. */
export function verbOf({ steps }: View): string {
  const last = steps.at(-1);
  return (last && Object.hasOwn(VERBS, last.op) && VERBS[last.op]) || "Reading";
}

export class UnderWay {
  /** The current part of opening a file. An open that finds another one here has been overtaken. */
  opening?: AbortController;
  /** The way to a view of the open file. */
  navigating?: AbortController;

  stopOpening(): void {
    this.opening?.abort();
    this.opening = undefined;
  }
}
