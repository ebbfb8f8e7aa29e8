import { useEffect, useState } from "preact/hooks";
import { openFiles } from "../state/address";

/** Takes a drop anywhere on the page, and tells whether files hang over it. */
export function useDrop(): boolean {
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
    return () => listening.abort();
  }, []);
  return over;
}
