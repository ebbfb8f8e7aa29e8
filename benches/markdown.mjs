// What the reports of all benchmarks are made of.
import { cpus, totalmem } from "node:os";

/** @param {string[][]} rows */
export function table([head = [], ...body]) {
  return [head, head.map(() => "---"), ...body].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

/** @param {number} value */
export const round = (value) => (Number.isNaN(value) ? "?" : value.toFixed(value < 10 ? 1 : 0));

export function machine() {
  return `${cpus()[0]?.model}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
}

/** @param {import("./verdicts.mjs").Verdict[]} verdicts */
export function verdictTable(verdicts) {
  return table([
    ["Target", "Measured", "Verdict"],
    ...verdicts.map(({ target, measured, met }) =>
      measured ? [target, measured, met ? "met" : "**missed**"] : [target, "-", "not measured"],
    ),
  ]);
}

/** Remarks that stand below a table, each with a number by which figures refer to it. */
export class Footnotes {
  /** @type {string[]} */
  #texts = [];

  /** @param {string | undefined} text */
  mark(text) {
    if (!text) return "";
    if (!this.#texts.includes(text)) this.#texts.push(text);
    return ` (note ${this.#texts.indexOf(text) + 1})`;
  }

  toString() {
    return this.#texts.map((text, k) => `${k + 1}. ${text}`).join("\n");
  }
}
