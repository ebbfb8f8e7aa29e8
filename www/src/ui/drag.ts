/** Follows the pointer from a press until its release. */
export function followDrag(
  press: PointerEvent,
  onMove: (event: PointerEvent) => void,
  onRelease?: (event: PointerEvent) => void,
): void {
  if (press.button !== 0) return;
  const target = press.currentTarget as HTMLElement;
  const drag = new AbortController();
  const options = { signal: drag.signal };
  target.setPointerCapture(press.pointerId);
  target.addEventListener("pointermove", onMove, options);
  target.addEventListener("pointerup", (event) => onRelease?.(event), options);
  target.addEventListener("lostpointercapture", () => drag.abort(), options);
}
