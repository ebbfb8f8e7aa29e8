import { least } from "d3-array";
import { distance, type Point, REACH_PIXELS } from "../plot/range";
import type { Frame } from "../plot/usePlot";
import type { Person } from "./people";

export function Figure({
  joints,
  box,
  limbs,
  frame,
}: Person & { limbs: number[][]; frame: Frame }) {
  const pixels = joints.map((joint) => joint && [frame.x(joint[0]), frame.y(joint[1])]);
  const bones = limbs.flatMap((chain) =>
    chain.slice(1).map((to, k) => [pixels[chain[k] ?? 0], pixels[to]]),
  );
  const [x = 0, y = 0, width = 0, height = 0] = box ?? [];
  return (
    <>
      {box && (
        <rect
          x={frame.x(x)}
          y={frame.y(y)}
          width={frame.x(x + width) - frame.x(x)}
          height={frame.y(y + height) - frame.y(y)}
        />
      )}
      <path d={bones.map(([from, to]) => (from && to ? `M${from}L${to}` : "")).join("")} />
      {pixels.map((pixel, k) => pixel && <circle key={k} cx={pixel[0]} cy={pixel[1]} r={2.5} />)}
    </>
  );
}

/** A joint, or else a box, of one of some people. */
export interface PersonHit {
  instance: number;
  values: readonly number[];
  /** A joint's number, and its pixel. */
  joint?: number;
  at?: Point;
}

/** The joint near a pixel, or else the smallest box around it. */
export function hitAt(
  people: readonly Person[],
  frame: Frame,
  pixel: Point,
): PersonHit | undefined {
  const joints = people.flatMap((person, instance) =>
    person.joints.flatMap((values, joint) =>
      values
        ? { instance, joint, values, at: [frame.x(values[0]), frame.y(values[1])] as const }
        : [],
    ),
  );
  const near = least(joints, ({ at }) => distance(at, pixel));
  if (near && distance(near.at, pixel) <= REACH_PIXELS) return near;
  const [x, y] = [frame.x.invert(pixel[0]), frame.y.invert(pixel[1])];
  const boxes = people
    .flatMap(({ box }, instance) => (box ? { instance, values: box } : []))
    .filter(
      ({ values: [left, top, width, height] }) =>
        left <= x && x <= left + width && top <= y && y <= top + height,
    );
  return least(boxes, ({ values }) => values[2] * values[3]);
}
