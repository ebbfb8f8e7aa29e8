import { useLayoutEffect, useRef } from "preact/hooks";
import type { Picture } from "./picture";

/** Enlarged, a picture with no more pixels across than this shows them as squares. */
const BLOCKY_UP_TO = 48;

/** Draws a picture and closes it. The canvas has the only copy, and drops it when it goes. */
export function PictureCanvas({ picture, label }: { picture: Picture; label: string }) {
  const element = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const canvas = element.current;
    const isClosed = !picture.width;
    if (!canvas || isClosed) return;
    canvas.width = picture.width;
    canvas.height = picture.height;
    canvas.getContext("2d")?.drawImage(picture, 0, 0);
    picture.close();
    return () => {
      canvas.width = 0;
    };
  }, [picture]);
  const isBlocky = Math.max(picture.original.width, picture.original.height) <= BLOCKY_UP_TO;
  return (
    <canvas
      ref={element}
      role="img"
      class={`decoded ${isBlocky ? "blocky" : ""}`}
      aria-label={label}
    />
  );
}
