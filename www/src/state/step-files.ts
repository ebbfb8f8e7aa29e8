/** The other tables that steps name. Steps from a link or a file are not vetted until they are applied. */
import type { OtherTable, Step } from "deckle";

/** What has the wrong form is passed over here, and refused by `apply`. */
export function otherTablesOf(step: Step): (OtherTable | null)[] {
  const { tables } = Object(step);
  return Array.isArray(tables) ? tables : [];
}

/** The files that some steps need, each once. A table that comes with its hashes needs none. */
export function filesNamed(steps: readonly Step[] = []): string[] {
  const named = (Array.isArray(steps) ? steps : []).flatMap(otherTablesOf).flatMap((other) => {
    if (!other || typeof other.hashes === "string") return [];
    return [...(typeof other.file === "string" ? [other.file] : []), ...filesNamed(other.steps)];
  });
  return [...new Set(named)];
}
