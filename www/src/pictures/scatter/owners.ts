import { firstChanges, stageStart } from "../../state/steps";
import type { Store } from "../../state/store";
import { samePath } from "../../text/names";
import type { PictureProps } from "../choices";
import { groupLevel } from "./points";

/** What the row that owns a point is called, if the point is not a row itself. */
export const ownerOf = ({ kind, column }: PictureProps) =>
  kind === "scene" ? "superpoint" : column.items && "group";

/** Selects the row that owns a point, going to its level or dropping the steps if need be. */
export async function selectOwner(
  store: Store,
  { table, kind }: PictureProps,
  owner: number | undefined,
) {
  const { shown, marked, changeSteps, markRow, positionOf, runTask, show } = store;
  const view = shown.value?.view;
  if (owner === undefined || !view) {
    marked.value = [];
    return;
  }
  if (table.layout === "groups") {
    // Groups have no number in the file, only their place before any later step.
    if (await changeSteps((steps) => steps.slice(0, stageStart(steps)))) markRow(owner);
    return;
  }
  const path = kind === "scene" ? groupLevel(table) : table.path;
  const here = samePath(path, table.path);
  const row = here ? await runTask("Finding the row", (call) => positionOf(owner, call)) : -1;
  if (row === undefined) return;
  if (row >= 0) markRow(row);
  else if (
    await (samePath(path, view.path)
      ? changeSteps(firstChanges)
      : show({ ...view, path, steps: [] }))
  )
    markRow(owner);
}
