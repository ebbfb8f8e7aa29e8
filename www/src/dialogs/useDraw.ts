import { useState } from "preact/hooks";
import { useStore } from "../state/store";

/**
 * What a split or a sample draws from, and its settings, which are kept for each file. If such a
 * step is the last one, the dialog goes back to it: the training rows, split again, would give
 * validation rows that training has seen.
 */
export function useDraw<Settings extends object>(op: "split" | "sample", usual: Settings) {
  const { opened, shown, formsOf } = useStore();
  const [{ source, table, steps, earlier }] = useState(() => {
    if (!opened.value || !shown.value) throw new Error("No table is open.");
    const { source } = opened.value;
    const { chain, view, base } = shown.value;
    const last = view.steps.at(-1);
    const steps = last?.op === op ? view.steps.slice(0, -1) : view.steps;
    const earlier = last?.op === op ? last : formsOf(source).get(op);
    return { source, table: chain[steps.length] ?? base, steps, earlier };
  });
  const [settings, setSettings] = useState<Settings>({ ...usual, ...earlier });

  function change(part: Partial<Settings>): void {
    const changed = { ...settings, ...part };
    formsOf(source).set(op, changed);
    setSettings(changed);
  }
  return { table, steps, settings, change };
}
