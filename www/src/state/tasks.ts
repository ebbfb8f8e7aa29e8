/** Work that the user waits for, and what it has to tell them. */
import { effect, signal } from "@preact/signals";
import type { CallOptions, Finding, Progress } from "deckle";

interface Task {
  label: string;
  controller: AbortController;
  progress?: Progress;
}

export interface Notice {
  tone: "error" | "warning" | "info";
  message: string;
  warnings?: Finding[];
  details?: string[];
  /** A button that it offers. */
  offer?: { label: string; accept(): void };
  /** What was thrown. */
  cause?: unknown;
}

export type Tasks = ReturnType<typeof createTasks>;

/** The package's advice about `headers` is for programs. The viewer has no such field. */
const HEADERS_ADVICE = /Pass (credentials in the `headers` option|an Authorization header).*/;

/** A refused edit names a position among the rows shown, which is not the number that the grid gives it. */
const POSITION = /(?<=" cannot be set) in row \d+( and \d+ more)?/;

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : `${error}`;
  const advice = "Use a link that is public or freshly signed, or download the file and drop it.";
  return message.replace(HEADERS_ADVICE, advice).replace(" as `token`", "").replace(POSITION, "");
}

export function createTasks() {
  const tasks = signal<readonly Task[]>([]);
  /** How many grids are reading their cells. */
  const gridsReading = signal(0);
  const notice = signal<Notice | null>(null);

  /**
   * Runs work with progress and a way to cancel. A failure becomes a notice and gives `undefined`,
   * and a success takes away an error that was on show before it.
   */
  async function runTask<T>(
    label: string,
    work: (call: Required<CallOptions>) => Promise<T>,
    controller = new AbortController(),
  ): Promise<T | undefined> {
    const task: Task = { label, controller };
    const earlier = notice.peek();
    const onProgress = (progress: Progress) => {
      task.progress = progress;
      tasks.value = [...tasks.peek()];
    };
    tasks.value = [...tasks.peek(), task];
    try {
      const result = await work({ signal: controller.signal, onProgress });
      if (earlier?.tone === "error" && notice.value === earlier) notice.value = null;
      return result;
    } catch (error) {
      if (!controller.signal.aborted) {
        notice.value = { tone: "error", message: messageOf(error), cause: error };
      }
      return undefined;
    } finally {
      tasks.value = tasks.peek().filter((other) => other !== task);
    }
  }

  /** Lets work that nobody asked for wait until the rows are on screen and no task runs. */
  function whenIdle(): Promise<void> {
    return new Promise((resolve) => {
      const stop = effect(() => {
        if (gridsReading.value || tasks.value.length) return;
        queueMicrotask(() => resolve(stop()));
      });
    });
  }

  return { tasks, gridsReading, notice, runTask, whenIdle };
}
