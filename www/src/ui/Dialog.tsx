import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./controls";
import { Messages } from "./Messages";
import { Pane } from "./Pane";

/** The dialog on show. */
export const dialog = signal<VNode | null>(null);

export function openDialog(content: VNode): void {
  dialog.value = content;
}

export function closeDialog(): void {
  document.querySelector("dialog")?.close();
  dialog.value = null;
}

export function Dialog({
  title,
  children,
  onDismiss = closeDialog,
}: {
  title: string;
  children: ComponentChildren;
  onDismiss?(): void;
}) {
  const element = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    element.current?.showModal();
    element.current?.querySelector<HTMLElement>("input, select")?.focus();
  }, []);
  return (
    <dialog ref={element} aria-labelledby={id} onCancel={onDismiss}>
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        <Button icon={X} label="Close" onClick={onDismiss} />
      </div>
      <Pane>{children}</Pane>
      <Messages />
    </dialog>
  );
}
