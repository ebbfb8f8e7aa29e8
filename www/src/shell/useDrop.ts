import { useState } from "preact/hooks";
import { type Store, useStore } from "../state/store";

function openDropped({ closeDialog, openFiles }: Store, { items }: DataTransfer): void {
  closeDialog();
  const [files, folders] = [[] as File[], [] as FileSystemEntry[]];
  for (const item of items) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) folders.push(entry);
    else if (file) files.push(file);
  }
  void openFiles(files, folders);
}

/** The handlers that take a drop of files, and whether files hang over their element. */
export function useDrop() {
  const store = useStore();
  const [isOver, setOver] = useState(false);
  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    // A host that takes drops of its own should not take this one too.
    event.stopPropagation();
    setOver(event.type === "dragenter" || event.type === "dragover");
    if (event.type === "drop") openDropped(store, event.dataTransfer);
  }
  return {
    isOver,
    handlers: { onDragEnter: onDrag, onDragOver: onDrag, onDragLeave: onDrag, onDrop: onDrag },
  };
}
