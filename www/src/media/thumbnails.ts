/** Reads and decodes the pictures in view, a few at a time. It keeps none of them. */
import type { Table } from "deckle";
import type { Media } from "../state/media";
import { borrow } from "../state/tables";
import { describeStored } from "./describe";
import { decodePicture, type Picture } from "./picture";
import { pathAlone, readStored } from "./stored";

/** Each of these may be a whole photograph in memory for a moment. */
const AT_ONCE = 3;

export interface Thumb {
  /** A missing cell has none. Whoever asked for it closes it. */
  picture?: Picture;
  text: string;
  /** How many pictures a list has. */
  count?: number;
}

export class Thumbnails {
  readonly #table: Table;
  readonly #queues: Promise<unknown>[] = [];

  constructor(table: Table) {
    this.#table = table;
  }

  /** One that is cancelled before its turn costs nothing, so a fast scroll leaves no backlog. */
  load(media: Media, row: number, longestSide: number, signal: AbortSignal): Promise<Thumb> {
    const earlier = this.#queues.length < AT_ONCE ? undefined : this.#queues.shift();
    const turn = Promise.resolve(earlier).then(async () => {
      signal.throwIfAborted();
      const call = { signal };
      const { value, count } = await borrow(this.#table.select(row, call), async (one) => ({
        value: await readStored(one, media, call),
        count: media.isList ? (await one.sizes(media.column.name, call))[0] : undefined,
      }));
      const picture =
        value === null || pathAlone(value)
          ? undefined
          : await decodePicture(value, media.meaning, { longestSide, signal });
      const text = count === 0 ? "[]" : describeStored(value, media.meaning, picture?.original);
      return { picture, text, count };
    });
    this.#queues.push(turn.catch(() => undefined));
    return turn;
  }
}
