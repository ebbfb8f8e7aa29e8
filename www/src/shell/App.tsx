import { useEffect, useState } from "preact/hooks";
import { Sidebar } from "../sidebar/Sidebar";
import { openFiles, waitingLink } from "../state/address";
import { opened, undo } from "../state/session";
import { Workspace } from "../table/Workspace";
import { dialog } from "../ui/Dialog";
import { Pane } from "../ui/Pane";
import { Landing } from "./Landing";
import { LinkPrompt } from "./LinkPrompt";
import { Messages } from "./Messages";
import { TopBar } from "./TopBar";

function onShortcut(event: KeyboardEvent): void {
  const command = event.ctrlKey || event.metaKey;
  const typing = (event.target as Element).matches("input, select");
  if (dialog.value) return;
  if (command ? event.key === "k" : event.key === "/" && !typing) {
    document.getElementById("search")?.focus();
  } else if (command && event.key === "z" && !typing) void undo();
  else return;
  event.preventDefault();
}

/** Takes a drop anywhere on the page, and tells whether files hang over it. */
function useDrop(): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") openFiles(event.dataTransfer.files);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, listening);
    }
    addEventListener("keydown", onShortcut, listening);
    return () => listening.abort();
  }, []);
  return over;
}

export function App() {
  const over = useDrop();
  const current = opened.value;
  return (
    <div class={`app ${over ? "dropping" : ""}`}>
      <TopBar />
      {current ? (
        <div class="body" key={current.file}>
          <Sidebar file={current.file} />
          <main>
            <Pane>
              <Workspace file={current.file} />
            </Pane>
          </main>
        </div>
      ) : (
        <Landing />
      )}
      {waitingLink.value?.url ? (
        <LinkPrompt url={waitingLink.value.url} />
      ) : (
        (dialog.value ?? <Messages />)
      )}
    </div>
  );
}
