/** The viewer's own patch of a document. Components reach the browser through this alone. */
import { signal } from "@preact/signals";
import { createRef, type VNode } from "preact";
import type { Tasks } from "./tasks";

export type Surface = ReturnType<typeof createSurface>;

/** Below this width, in pixels, there is no room for the sidebar beside the table. */
const ROOMY = 900;

async function writeClipboard(text: string | Promise<string>): Promise<void> {
  const canWait = typeof text !== "string" && "ClipboardItem" in globalThis;
  if (!canWait) return navigator.clipboard.writeText(await text);
  const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
  await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
}

export function createSurface({ notice }: Tasks) {
  /** The viewer's outermost element. */
  const root = createRef<HTMLDivElement>();
  /** Whether it is the whole page, and not a part of someone else's. */
  const ownsPage = signal(false);
  const isDark = signal(false);
  /** The browser's font size, as a multiple of the usual one. CSS has it as `--scale`. */
  const textScale = signal(1);
  /** The dialog on show. */
  const dialog = signal<VNode | null>(null);
  /** The sidebar starts open in a wide viewer and shut in a narrow one; this flips that. */
  const sidebarToggled = signal(false);
  /** The width that the panel was dragged to. */
  const panelWidth = signal<number | null>(null);

  /** Whether the user's last act was in this viewer. */
  let isInUse = false;

  function setInUse(value: boolean): void {
    isInUse = value;
  }

  const isRoomy = () => (root.current?.clientWidth ?? 0) >= ROOMY;

  /** A dialog shows the messages, among which an earlier error would pass for its own. */
  function openDialog(content: VNode, { keepsError = false } = {}): void {
    if (notice.value?.tone === "error" && !keepsError) notice.value = null;
    dialog.value = content;
  }

  function closeDialog(): void {
    root.current?.querySelector("dialog")?.close();
    dialog.value = null;
  }

  /** Hands the keys to the main grid, which comes first. */
  function focusGrid(): void {
    root.current?.querySelector<HTMLElement>("[role=grid]")?.focus({ preventScroll: true });
  }

  /** Gives an element the focus, unless the user is busy elsewhere. */
  function offerFocus(element: HTMLElement | null): void {
    const isFree = document.activeElement === document.body && (ownsPage.value || isInUse);
    if (isFree) element?.focus({ preventScroll: true });
  }

  /** Call it at once on a click or a key, even if the text is yet to come: WebKit allows no later. */
  async function copyText(text: string | Promise<string>, what: string): Promise<void> {
    try {
      await writeClipboard(text);
      notice.value = { tone: "info", message: `Copied ${what}.` };
    } catch {
      // If the text could not be made, that is the failure to report.
      await text;
      const message =
        "The browser refused the clipboard. It needs HTTPS or localhost, and your leave.";
      notice.value = { tone: "error", message };
    }
  }

  function saveBlob(blob: Blob, name: string): void {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(blob);
    link.download = name;
    link.click();
    // The browser reads the URL some time after the click.
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  return {
    root,
    ownsPage,
    isDark,
    textScale,
    dialog,
    sidebarToggled,
    panelWidth,
    isRoomy,

    openDialog,
    closeDialog,
    focusGrid,
    setInUse,
    offerFocus,
    copyText,
    saveBlob,
  };
}
