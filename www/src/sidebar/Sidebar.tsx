import type { DeckleFile } from "deckle";
import { useEffect } from "preact/hooks";
import { LONE_ARRAY, ROOT } from "../state/nodes";
import { useStore } from "../state/store";
import { samePath } from "../text/names";
import { Pane } from "../ui/Pane";
import { NodeDetails } from "./NodeDetails";
import { Shards } from "./Shards";
import { Tables } from "./Tables";
import { Tree } from "./Tree";

export function Sidebar({ file }: { file: DeckleFile }) {
  const { sidebarToggled, isRoomy, shown, chosenNode } = useStore();
  const [main] = file.tables;
  const isLoneArray =
    main && samePath(main.path, "/") && ["array", "label-tensor"].includes(main.layout);
  useEffect(() => {
    // On a narrow screen the sidebar covers the table that was just picked.
    if (!isRoomy()) sidebarToggled.value = false;
  }, [shown.value?.base]);

  return (
    <nav class={`sidebar ${sidebarToggled.value ? "toggled" : ""}`} aria-label="File">
      <Tables file={file} />
      {shown.value && <Shards {...shown.value} />}
      <div class="sidebar-list">
        <h2 class="caption" hidden={isLoneArray}>
          <button
            type="button"
            title="Show the root's attributes"
            onClick={() => {
              chosenNode.value = null;
            }}
          >
            As stored
          </button>
        </h2>
        <Pane>{!isLoneArray && <Tree file={file} />}</Pane>
      </div>
      <Pane>
        <NodeDetails file={file} entry={chosenNode.value ?? (isLoneArray ? LONE_ARRAY : ROOT)} />
      </Pane>
    </nav>
  );
}
