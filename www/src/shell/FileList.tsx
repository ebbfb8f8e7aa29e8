import { X } from "lucide-preact";
import { mayClose } from "../editing/Unexported";
import { titleOf } from "../state/sources";
import { useStore } from "../state/store";
import { Button } from "../ui/controls";

/** The files at hand, each to be opened as it was left, or taken off the list. */
export function FileList() {
  const store = useStore();
  const { sources, openLinked, unlistSource } = store;
  return (
    <ul class="row file-list" aria-label="Files">
      {sources.value.map((source) => (
        <li key={source}>
          <Button look="quiet" onClick={() => openLinked(source)}>
            {titleOf(source)}
          </Button>
          <Button
            icon={X}
            label={`Remove ${titleOf(source)} from the list`}
            onClick={async () => (await mayClose(store, source)) && unlistSource(source)}
          />
        </li>
      ))}
    </ul>
  );
}
