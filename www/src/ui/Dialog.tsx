import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useStore } from "../state/store";
import { Button } from "./controls";
import { Messages } from "./Messages";
import { Pane } from "./Pane";

const NEAR = { width: 340, height: 360, margin: 8 };

/** Below a box or, without room there, beside it. In a small window it may have to cover the box. */
function placeBy(box: DOMRect) {
  const { width, height, margin } = NEAR;
  const top = Math.max(margin, Math.min(box.bottom + 2, innerHeight - height - margin));
  const sides = top < box.bottom ? [box.right + 2, box.left - width - 2] : [];
  const left = sides.find((x) => x >= margin && x + width + margin <= innerWidth) ?? box.left;
  return {
    "--width": `${width}px`,
    left: `${Math.max(margin, Math.min(left, innerWidth - width - margin))}px`,
    top: `${top}px`,
    maxHeight: `${innerHeight - top - margin}px`,
  };
}

export function Dialog({
  title,
  children,
  onDismiss,
  isOver,
  isSmall,
  near,
}: {
  title: string;
  children: ComponentChildren;
  onDismiss?(): void;
  /** Whether it stands over whatever shows the messages already. */
  isOver?: boolean;
  isSmall?: boolean;
  /** The box on the screen that it is about, and is to stand by. */
  near?: DOMRect;
}) {
  const { closeDialog } = useStore();
  const element = useRef<HTMLDialogElement>(null);
  const id = useId();
  const dismiss = onDismiss ?? closeDialog;
  useLayoutEffect(() => {
    element.current?.showModal();
    if (element.current?.querySelector("[autofocus]")) return;
    element.current?.querySelector<HTMLElement>("input, select")?.focus();
  }, []);
  return (
    <dialog
      ref={element}
      class={near ? "near" : isSmall ? "small" : undefined}
      style={near && placeBy(near)}
      aria-labelledby={id}
      onCancel={dismiss}
    >
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        <Button icon={X} label="Close" onClick={dismiss} />
      </div>
      <Pane>{children}</Pane>
      {!isOver && <Messages />}
    </dialog>
  );
}
