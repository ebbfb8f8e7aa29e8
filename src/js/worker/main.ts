// The worker of one open file.
import { createBirpc } from "birpc";
import type { Engine, Hooks } from "../engine/engine.js";
import { LocalEngine } from "../engine/local.js";
import type { FileOrigin, Origin } from "../source/origin.js";
import { openOrigin } from "../source/stores.js";
import {
  type PageSide,
  type SentFile,
  type SentOrigin,
  throwFault,
  type WorkerSide,
} from "./protocol.js";

let engine: Engine;
const running = new Map<number, AbortController>();

const page = createBirpc<PageSide, WorkerSide>(
  {
    open(ticket, sent, hints) {
      const origin = received(sent);
      engine = new LocalEngine((options) => openOrigin(origin, options), page.compile);
      return track(ticket, (hooks) => engine.open(hints, hooks));
    },
    run: (ticket, call) => track(ticket, (hooks) => engine.run(call, hooks)),
    derive: (ticket, call) => track(ticket, (hooks) => engine.derive(call, hooks)),
    abort: (ticket) => running.get(ticket)?.abort(),
    closeTable: (id) => engine.closeTable(id),
  },
  {
    post: (message) => postMessage(message, { transfer: [...buffersIn(message, new Set())] }),
    on: (receive) => addEventListener("message", (event) => receive(event.data)),
    eventNames: ["progress"],
    timeout: -1,
  },
);

function received(sent: SentOrigin): Origin {
  if ("handle" in sent || "keys" in sent) return sent;
  return "files" in sent ? { ...sent, files: sent.files.map(receivedFile) } : receivedFile(sent, 0);
}

function receivedFile(sent: SentFile, position: number): FileOrigin {
  if (!("readerSize" in sent)) return sent;
  const { readerSize: size, name } = sent;
  return { size, name, read: (start, end) => page.read(position, start, end) };
}

function track<T>(ticket: number, work: (hooks: Hooks) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  running.set(ticket, controller);
  return work({
    signal: controller.signal,
    onProgress: (progress) => page.progress(ticket, progress),
    onOutput: (chunks) => page.output(ticket, chunks),
  })
    .catch(throwFault)
    .finally(() => running.delete(ticket));
}

/** Results own their buffers, so those can be handed over instead of copied. */
function buffersIn(value: unknown, found: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    // Handing over a buffer has a fixed cost, which a column of short byte strings would multiply.
    if (value.byteLength >= 4096) found.add(value.buffer as ArrayBuffer);
  } else if (typeof value === "object" && value !== null) {
    for (const part of Array.isArray(value) ? value : Object.values(value)) buffersIn(part, found);
  }
  return found;
}
