// One timed run of one job, in a host of its own.
import { existsSync, readFileSync, writeFileSync } from "node:fs";

/**
 * @typedef {import("./cells.mjs").Task | import("./sitting/sit.mjs").Task} Task
 * @typedef {Task | string | import("./limits/child.mjs").Order} Argument
 *
 * @typedef {object} Host a process or a worker with a reader in it
 * @property {(step: string, argument?: Argument) => Promise<{ reply?: unknown, error?: string }>} send
 * @property {() => Promise<number[]>} pids the processes whose memory is the reader's
 * @property {() => Promise<number>} [cpuMs] for a host that cannot tell its own CPU time
 * @property {() => Promise<void>} [settle] waits until the host is idle
 * @property {() => Promise<void>} stop
 *
 * @typedef {{ wallMs: number, cpuMs: number, peakMb: number }} Costs
 */

/** The size of the file on which a reader warms up. */
export const WARM_UP_SCALE = 0.01;

/**
 * @param {Host} host
 * @param {string} step
 * @param {Argument} [argument]
 */
export async function ask(host, step, argument) {
  const { reply, error } = await host.send(step, argument);
  if (error !== undefined) throw new Error(error);
  return reply;
}

/**
 * Does the job on a small file first, so that every reader is loaded and compiled, then times it.
 * @param {Host} host
 * @param {Task} warmUp
 * @param {Task} task
 * @returns {Promise<Costs & { answer: unknown }>}
 */
export async function trial(host, warmUp, task) {
  try {
    await ask(host, "load", warmUp);
    await ask(host, "run");
    await ask(host, "load", task);
    await host.settle?.();

    const addedMb = watchMemory(await host.pids());
    const cpuBefore = (await host.cpuMs?.()) ?? 0;
    const costs = /** @type {Costs} */ (await ask(host, "run"));
    if (host.cpuMs) costs.cpuMs = (await host.cpuMs()) - cpuBefore;
    costs.peakMb = addedMb();
    return { ...costs, answer: await ask(host, "answer") };
  } finally {
    await host.stop();
  }
}

/**
 * Gives a function that tells how far these processes' resident memory has peaked above its level
 * now. It needs Linux, and gives NaN elsewhere.
 * @param {number[]} pids
 */
function watchMemory(pids) {
  if (process.platform !== "linux") return () => Number.NaN;
  // Chromium may end a spare renderer at any time.
  const alive = (/** @type {number} */ pid) => existsSync(`/proc/${pid}/status`);
  const peakKb = (/** @type {number} */ pid) =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);

  const levels = pids.filter(alive).map((pid) => {
    // Restarts the kernel's record of the peak.
    writeFileSync(`/proc/${pid}/clear_refs`, "5");
    return { pid, kb: peakKb(pid) };
  });
  return () => {
    const rises = levels.filter(({ pid }) => alive(pid)).map(({ pid, kb }) => peakKb(pid) - kb);
    return (Math.max(0, ...rises) * 1024) / 1e6;
  };
}
