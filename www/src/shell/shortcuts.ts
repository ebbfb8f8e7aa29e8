import { undo } from "../state/session";
import { dialog } from "../ui/Dialog";

/** The keys that work anywhere on the page. */
export function onShortcut(event: KeyboardEvent): void {
  const command = event.ctrlKey || event.metaKey;
  const typing = (event.target as Element).matches("input, select");
  if (dialog.value) return;
  if (command ? event.key === "k" : event.key === "/" && !typing) {
    document.getElementById("search")?.focus();
  } else if (command && event.key === "z" && !typing) void undo();
  else return;
  event.preventDefault();
}
