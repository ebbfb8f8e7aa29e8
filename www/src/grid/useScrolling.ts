import type { RefObject } from "preact";
import { useMemo } from "preact/hooks";
import { ScrollAxis } from "./scroll";

/** The pixels that a wheel's line and page stand for. */
interface WheelUnits {
  line: number;
  page: number;
}

/** A grid's two axes, and the handlers by which they follow the scroll bars, a wheel or a finger. */
export function useScrolling(
  element: RefObject<HTMLElement | null>,
  { line, page }: WheelUnits,
  redraw: () => void,
) {
  const { down, across, gesture } = useMemo(
    () => ({
      down: new ScrollAxis("scrollTop"),
      across: new ScrollAxis("scrollLeft"),
      gesture: { byTouch: false },
    }),
    [],
  );

  function onScroll(): void {
    if (!element.current) return;
    down.follow(element.current, gesture.byTouch);
    across.follow(element.current, gesture.byTouch);
    redraw();
  }

  /** On a scaled axis the browser's own step would skip thousands of rows. */
  function onWheel(event: WheelEvent): void {
    gesture.byTouch = false;
    if (!element.current || event.ctrlKey || !(down.isScaled || across.isScaled)) return;
    event.preventDefault();
    const unit = [1, line, page][event.deltaMode] ?? 1;
    const [x, y] = event.shiftKey
      ? [event.deltaX || event.deltaY, 0]
      : [event.deltaX, event.deltaY];
    across.moveTo(element.current, across.offset + Math.round(x * unit));
    down.moveTo(element.current, down.offset + Math.round(y * unit));
    redraw();
  }

  function onPointerDown({ pointerType }: PointerEvent): void {
    gesture.byTouch = pointerType === "touch";
  }

  return { down, across, handlers: { onScroll, onWheel, onPointerDown } };
}
