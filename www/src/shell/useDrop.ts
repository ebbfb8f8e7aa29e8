import { useEffect, useState } from "preact/hooks";
import { openFiles } from "../state/address";
import { notice } from "../state/tasks";
import { closeDialog } from "../ui/Dialog";

function openDropped({ items, files }: DataTransfer): void {
  closeDialog();
  const folder = Array.from(items, (item) => item.webkitGetAsEntry()).find(
    (entry) => entry?.isDirectory,
  );
  if (!folder) openFiles(files);
  else
    notice.value = { tone: "error", message: `${folder.name} is a folder. Drop the files in it.` };
}

/** Takes a drop anywhere on the page, and tells whether files hang over it. */
export function useDrop(): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type === "drop") openDropped(event.dataTransfer);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, listening);
    }
    return () => listening.abort();
  }, []);
  return over;
}
