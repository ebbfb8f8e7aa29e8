import type { Lane } from "../state/lanes";
import { holds } from "../state/rows";
import { useStore } from "../state/store";
import { useAsync } from "../ui/useAsync";

/** The test of whether a cell on show was edited, given the number of its row. None if no cell was. */
export function useEdited() {
  const { shown, editedCells } = useStore();
  const current = shown.value;
  const { value, latest, error } = useAsync(
    async (call) => current && { table: current.table, cells: await editedCells(current, call) },
    [current],
  );
  // Rows keep their numbers from step to step, so the old marks can stay until the new ones come.
  const { table, cells } = value ?? (error ? undefined : latest) ?? {};
  const isOfThese =
    table?.layout === current?.table.layout && `${table?.path}` === `${current?.table.path}`;
  if (!cells?.size || !isOfThese) return undefined;
  return (number: number, { name, band }: Lane) =>
    [name, band.column.name].some((own) => holds(cells.get(own) ?? [], number));
}
