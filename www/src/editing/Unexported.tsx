import { PencilLine } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { changedColumns } from "../state/changes";
import type { Draft } from "../state/drafts";
import { type Source, titleOf } from "../state/sources";
import { type Store, useStore } from "../state/store";
import { tableName } from "../text/names";
import { sameText } from "../text/options";
import { Button } from "../ui/controls";
import { Popover } from "../ui/Popover";

/** Whether the user lets a file be closed. Only one with edits that no download has is asked about. */
export async function mayClose({ hasUnexported, ask }: Store, source: Source): Promise<boolean> {
  if (!hasUnexported(source)) return true;
  const question = {
    title: `Close ${titleOf(source)} without its edits?`,
    paragraphs: ["Its edits are in no download yet, and the file itself is never changed."],
    answers: ["Close the file"],
    refusal: "Keep it open",
  };
  return ask(question, new AbortController()).then(Boolean, () => false);
}

function Entry({ draft, close }: { draft: Draft; close(): void }) {
  const { place, opened, unexportedOf, show, openSource, discardDraft } = useStore();
  const { source, text = {}, view } = draft;
  const title = `${titleOf(source)} ${tableName(view.path)}`.trim();
  const columns = [...new Set(unexportedOf(draft).flatMap(changedColumns))].join(", ");

  function goThere(): void {
    close();
    const isOpen = source === opened.value?.source && sameText(text, opened.value.text);
    void (isOpen ? show(view) : openSource(source, draft));
  }

  return (
    <li>
      <p>
        <strong class="clip">{title}</strong>
        <span class="muted clip">{columns}</span>
      </p>
      {draft === place.value ? (
        <span class="muted">on show</span>
      ) : (
        <>
          <Button aria-label={`Show ${title}`} onClick={goThere}>
            Show
          </Button>
          <Button
            look="quiet"
            aria-label={`Discard the edits of ${title}`}
            onClick={() => discardDraft(draft)}
          >
            Discard
          </Button>
        </>
      )}
    </li>
  );
}

/** While any edit is in no download, this says so, leads to it, and has the browser ask before leaving. */
export function Unexported() {
  const drafts = useStore().unexported.value;
  const hasAny = drafts.length > 0;
  useLayoutEffect(() => {
    if (!hasAny) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [hasAny]);
  if (!hasAny) return null;
  return (
    <Popover icon={PencilLine} class="button unexported" label="Not exported" text="Not exported">
      {(close) => (
        <div class="menu">
          <p class="muted">
            Your files are never changed. To keep these edits, download their rows and columns.
          </p>
          <ul class="draft-list" aria-label="Edits that are not exported">
            {drafts.map((draft) => (
              <Entry key={draft} draft={draft} close={close} />
            ))}
          </ul>
        </div>
      )}
    </Popover>
  );
}
