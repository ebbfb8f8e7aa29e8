/** Reads and decodes the pictures in view, in turn. It keeps none of them. */
import type { CallOptions, Table } from "deckle";
import type { Media } from "../state/media";
import { borrow } from "../state/tables";
import { describeStored } from "./describe";
import { decodePicture, type Picture } from "./picture";
import { pathAlone, readStored } from "./stored";

/** Each of these may be a whole photograph in memory for a moment. */
const DECODED_AT_ONCE = 3;

interface Thumb {
  /** A missing cell has none. Whoever asked for it closes it. */
  picture?: Picture;
  text: string;
  /** How many pictures a list has. */
  count?: number;
}

const ignore = () => undefined;

export class Thumbnails {
  readonly #table: Table;
  /** Neighbouring rows lie in the same bytes, which reads that ran together would each fetch. */
  #lastRead: Promise<unknown> = Promise.resolve();
  readonly #lastLoads: Promise<unknown>[] = [];

  constructor(table: Table) {
    this.#table = table;
  }

  /** One that is cancelled before its turn costs nothing, so a fast scroll leaves no backlog. */
  load(media: Media, row: number, longestSide: number, signal: AbortSignal): Promise<Thumb> {
    const room = this.#lastLoads.length < DECODED_AT_ONCE ? undefined : this.#lastLoads.shift();
    const read = Promise.all([this.#lastRead, room]).then(() => this.#read(media, row, { signal }));
    const load = read.then(async ({ value, count }) => {
      const picture =
        value === null || pathAlone(value)
          ? undefined
          : await decodePicture(value, media.meaning, { longestSide, signal });
      const text = count === 0 ? "[]" : describeStored(value, media.meaning, picture?.original);
      return { picture, text, count };
    });
    this.#lastRead = read.then(ignore, ignore);
    this.#lastLoads.push(load.then(ignore, ignore));
    return load;
  }

  #read(media: Media, row: number, call: CallOptions) {
    call.signal?.throwIfAborted();
    return borrow(this.#table.select(row, call), async (one) => ({
      value: await readStored(one, media, call),
      count: media.isList ? (await one.sizes(media.column.name, call))[0] : undefined,
    }));
  }
}
