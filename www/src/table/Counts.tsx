import { layouts, type Table } from "deckle";
import { hasGroups } from "../state/inventory";
import { useStore } from "../state/store";
import { countItems } from "../state/tables";
import { formatCount, plural } from "../text/format";
import { useAsync } from "../ui/useAsync";

/** Row sizes are a small part of a file, so they are read even where values would not be. */
const ALWAYS_COUNTED = 250_000;

/** "200,000 groups, 9,987,730 items, 4,037 empty"; the last two arrive when they are known. */
export function Counts({ table, onEmpty }: { table: Table; onEmpty?(): void }) {
  const { scansUnasked } = useStore();
  const grouped = hasGroups(table);
  const counted = grouped && (table.length <= ALWAYS_COUNTED || scansUnasked(table));
  const { value } = useAsync(async (call) => (counted ? countItems(table, call) : null), [table]);
  const { layout } = table;
  const isGeneric = layout === "superpoint" || layout === "declared";
  const empty = `${formatCount(value?.empty ?? 0)} empty`;
  return (
    <span class="counts">
      {plural(table.length, grouped && isGeneric ? "group" : layouts[layout].row)}
      {value && `, ${plural(value.items, layouts[layout].item)}, `}
      {value &&
        (value.empty && onEmpty ? (
          <button type="button" class="link" title="List the empty ones" onClick={onEmpty}>
            {empty}
          </button>
        ) : (
          empty
        ))}
    </span>
  );
}
