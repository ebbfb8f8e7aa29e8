// The steps of a trial, as they run beside a reader: in a Chromium worker, or in Node.
import { toAnswer } from "../answers.mjs";

/** @import { Finished, Reader } from "../answers.mjs" */
/** @import { Task } from "../trial.mjs" */

/**
 * Gives a function that takes `[step, argument]`, and answers `{ reply }` or `{ error }`.
 * @param {string} readerUrl
 */
export function stepsOf(readerUrl) {
  /** @type {Reader} */
  let reader;
  /** @type {Task & { input?: File }} */
  let task;
  /** @type {Finished | undefined} */
  let finished;

  /** @type {Record<string, (argument: typeof task) => Promise<unknown>>} */
  const steps = {
    async load(next) {
      reader = await import(readerUrl);
      await reader.prepare?.();
      task = next;
      finished = undefined;
      globalThis.gc?.();
    },
    async run() {
      const cpu = globalThis.process?.cpuUsage();
      const started = performance.now();
      finished = await reader.run(task.input ?? task.path, task);
      const wallMs = performance.now() - started;
      const used = globalThis.process?.cpuUsage(cpu);
      return { wallMs, cpuMs: used && (used.user + used.system) / 1000, ...finished.times };
    },
    async answer() {
      const result = await finished?.result();
      return Array.isArray(result) ? Promise.all(result.map(toAnswer)) : result && toAnswer(result);
    },
  };

  return async (/** @type {[string, typeof task]} */ [step, argument]) => {
    try {
      return { reply: await steps[step]?.(argument) };
    } catch (error) {
      return { error: String(error) };
    }
  };
}
