import {
  type CallOptions,
  type DeckleFile,
  type Finding,
  type FirstRows,
  type Note,
  type OpenOptions,
  open,
  type PeekOptions,
  peek,
} from "deckle";
import { printable } from "../printable.js";
import { InputError, inShellWords } from "./failure.js";
import { toFlags } from "./flags.js";
import { ProgressLine } from "./progress.js";

const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** One run of a command: the files that it has open, and all that it says on stderr. */
export class Session {
  /** How every input is read. */
  reading: OpenOptions = {};
  /** Whatever was read, and so may not be overwritten. */
  readonly inputs: string[] = [];
  /** What has been told on stderr, and goes into the JSON as well. */
  readonly remarks = { notes: [] as (Note & { input: string })[], warnings: [] as Finding[] };
  readonly #files: (DeckleFile | FirstRows)[] = [];
  readonly #progress = new ProgressLine();
  readonly #interrupt = new AbortController();

  /** Opens one input, or several as one dataset, and tells its notes. */
  async open(...inputs: [string, ...string[]]): Promise<DeckleFile> {
    const input = inputs.join(", ");
    const options = { ...this.reading, ...this.doing(`Opening ${input}`) };
    const file = await open(inputs.length > 1 ? inputs : input, options).catch((cause) => {
      throw new InputError(input, cause);
    });
    this.inputs.push(...inputs);
    this.#files.push(file);
    this.note(input, file.notes);
    return file;
  }

  /** Opens an input's first rows. Their notes are not told, since the caller may yet open it whole. */
  async peek(input: string, options: PeekOptions): Promise<FirstRows> {
    const call = this.doing(`Opening ${input}`);
    const first = await peek(input, { ...this.reading, ...options, ...call });
    this.inputs.push(input);
    this.#files.push(first);
    return first;
  }

  note(input: string, notes: readonly Note[]): void {
    for (const note of notes) {
      this.remarks.notes.push({ input, ...note });
      const otherWay = note.options ? ` To read it the other way: ${toFlags(note.options)}` : "";
      this.tell(`note: ${input}: ${described(note)}${otherWay}`);
    }
  }

  /** The options for the next long call, whose progress is shown under this name. */
  doing(task: string): CallOptions {
    return { signal: this.#interrupt.signal, onProgress: this.#progress.begin(task) };
  }

  warn(warning: Finding): void {
    this.remarks.warnings.push(warning);
    this.tell(`warning: ${described(warning)}`);
  }

  tell(message: string): void {
    this.#progress.end();
    // A fault in an expression ends in two lines of its own: the expression, and a mark under it.
    const [, ...lines] = /^(.*)\n(.*)\n( *\^+)$/s.exec(message) ?? ["", message];
    console.error(`deckle: ${inShellWords(lines.map(printable).join("\n"))}`);
  }

  /** Lets `work` clean up after Ctrl-C: its calls are aborted, and the process ends only when it has. */
  async deferringInterrupts<T>(work: () => Promise<T>): Promise<T> {
    const abort = (signal: NodeJS.Signals) => this.#interrupt.abort(signal);
    for (const signal of INTERRUPTS) process.on(signal, abort);
    try {
      return await work();
    } finally {
      for (const signal of INTERRUPTS) process.off(signal, abort);
      this.#progress.end();
      // A shell stops its script only if the command died of the signal.
      const { aborted, reason } = this.#interrupt.signal;
      if (aborted) process.kill(process.pid, reason);
    }
  }

  async close(): Promise<void> {
    this.#progress.end();
    for (const file of this.#files) await file.close();
  }
}

function described({ code, path, message }: Finding): string {
  const isPlaced = path === "" || path === "/" || message.startsWith(path);
  return `${isPlaced ? "" : `${path}: `}${message} (${code})`;
}
