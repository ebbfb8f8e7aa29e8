/** The picture behind an image's annotations, or else an empty frame and the reason for it. */
import { type CallOptions, DeckleError, type Table, toList } from "deckle";
import { decodePicture } from "../../media/picture";
import { messageOf } from "../../state/tasks";
import { FULL_SIDE } from "../arrays/image";
import { readField } from "./annotations";

export interface Backdrop {
  /** It may have been scaled down from `size`. */
  image?: ImageData;
  size?: { width: number; height: number };
  note?: string;
}

/** A folder gives its COCO tables this unlisted column. */
const PICTURES = "image";

async function readSize(one: Table, call: CallOptions): Promise<Backdrop["size"]> {
  const width = Number(await readField(one, "width", call));
  const height = Number(await readField(one, "height", call));
  return width > 0 && height > 0 && Number.isFinite(width + height) ? { width, height } : undefined;
}

/** The file's bytes, `null` if the folder lacks it, or `undefined` if there is no folder. */
async function readFile(one: Table, call: CallOptions) {
  try {
    const values = await one.read(PICTURES, call);
    return values.dtype === "bytes" ? (toList(values) as (Uint8Array | null)[])[0] : undefined;
  } catch (error) {
    if (error instanceof DeckleError && error.code === "not-found") return undefined;
    throw error;
  }
}

async function decode(bytes: Uint8Array, { signal }: CallOptions) {
  const picture = await decodePicture(bytes, { kind: "image" }, { longestSide: FULL_SIDE, signal });
  const { width, height, original } = picture;
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context?.drawImage(picture, 0, 0);
  picture.close();
  return { image: context?.getImageData(0, 0, width, height), size: original };
}

export async function readBackdrop(one: Table, call: CallOptions): Promise<Backdrop> {
  const stated = await readSize(one, call);
  const empty = (note: string) => ({ size: stated, note });
  try {
    const bytes = await readFile(one, call);
    if (bytes === undefined) {
      return empty("To see the picture, open a folder that holds both it and this file.");
    }
    if (bytes === null) return empty("Its picture was not found in the folder.");
    const { image, size } = await decode(bytes, call);
    if (!stated || (stated.width === size.width && stated.height === size.height)) {
      return { image, size };
    }
    const note = `The picture is ${size.width} × ${size.height}, but its row says ${stated.width} × ${stated.height}.`;
    return { image, size, note };
  } catch (error) {
    call.signal?.throwIfAborted();
    return empty(messageOf(error));
  }
}
