import type { DeckleFile } from "deckle";
import { TriangleAlert } from "lucide-preact";
import { useAsync } from "../ui/useAsync";

/** Pickled classes that look like tables to their owners, each with the call that saves one. */
const SAVERS = [
  ["pandas.", "DataFrame.to_parquet"],
  ["scipy.sparse.", "scipy.sparse.save_npz"],
] as const;

/** Says so when the tables on offer are only the insides of a pickled object. */
export function Caveat({ file }: { file: DeckleFile }) {
  const { value: attributes } = useAsync((call) => file.attributes("/", call), [file]);
  const name = file.format === "pickle" ? `${attributes?.class}` : "";
  const [, saver] = SAVERS.find(([module]) => name.startsWith(module)) ?? [];
  if (!saver) return null;
  return (
    <p class="verdict warning" role="note">
      <TriangleAlert size={14} aria-hidden />
      This is a pickled {name}, so only its inner arrays are shown. To see it as a table, save it
      with {saver}.
    </p>
  );
}
