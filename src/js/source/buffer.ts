import { changed, type Source } from "./source.js";

export function bufferSource(bytes: Uint8Array): Source {
  const size = bytes.length;
  return {
    size,
    gap: 0,
    read(offset, into) {
      if (bytes.length !== size) throw changed();
      into.set(bytes.subarray(offset, offset + into.length));
    },
  };
}
