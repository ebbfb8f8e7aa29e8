/** What `view()` was given, as an input whose bytes come from the kernel. */
import type { RangeReader } from "deckle";
import { toAddress } from "../state/hub";
import { type Origin, originOf } from "../state/sources";
import type { Channel } from "./channel";
import type { Given } from "./protocol";

/** The kernel may be across a network, so more bytes than this are scanned only when asked. */
const UNASKED_BYTES = 64e6;

export function originOfGiven(given: Given, channel: Channel): Origin {
  const { kind, name, files, longestRead, options } = given;
  if (kind === "url") return originOf(toAddress(name), options);

  async function read(file: number, start: number, stop: number): Promise<Uint8Array> {
    if (stop - start <= longestRead) {
      const [bytes] = (await channel.ask({ op: "read", file, start, stop })).buffers;
      if (bytes?.length !== stop - start) throw new Error("The kernel's reply was cut short.");
      return bytes;
    }
    const bytes = new Uint8Array(stop - start);
    for (let at = start; at < stop; at += longestRead) {
      bytes.set(await read(file, at, Math.min(at + longestRead, stop)), at - start);
    }
    return bytes;
  }

  const readers = files.map(
    ([path, size], file): RangeReader => ({
      size,
      read: (start, end) => read(file, start, end),
      ...(kind === "folder" ? { webkitRelativePath: `${name}/${path}` } : { name: path }),
    }),
  );
  const input = (kind === "file" && readers[0]) || readers;
  const bytes = files.reduce((sum, [, size]) => sum + size, 0);
  return { ...originOf(input, { name, ...options }), remote: bytes > UNASKED_BYTES };
}
