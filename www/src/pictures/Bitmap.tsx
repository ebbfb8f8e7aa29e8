import type { CanvasHTMLAttributes } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Rgb } from "./colours";

/** An image whose pixels come from a function, which may add an alpha after the colour. */
export function paint(
  width: number,
  height: number,
  pixel: (x: number, y: number) => Rgb | number[],
): ImageData {
  const image = new ImageData(width || 1, height || 1);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = 4 * (y * width + x);
      image.data[at + 3] = 255;
      image.data.set(pixel(x, y), at);
    }
  }
  return image;
}

export function Bitmap({
  image,
  label,
  ...rest
}: { image: ImageData; label: string } & CanvasHTMLAttributes<HTMLCanvasElement>) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);
  const { width, height } = image;
  return (
    <canvas ref={canvas} role="img" aria-label={label} width={width} height={height} {...rest} />
  );
}
