// The chosen cells and checks, from first trial to report.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Failure, root } from "../scripts/setup/shell.mjs";
import { ENGINES, FILES, jobsOf } from "./cells.mjs";
import { bundleReaders } from "./hosts/bundle.mjs";
import { launch } from "./hosts/chromium.mjs";
import { httpCost } from "./http.mjs";
import { measure, taskOf } from "./measure.mjs";
import { costs, report } from "./report.mjs";
import { isExempt, verdicts } from "./targets.mjs";

/** @import { Bench, Cell } from "./measure.mjs" */

/**
 * @typedef {object} Plan
 * @property {string[]} files
 * @property {string[]} jobs
 * @property {string[]} engines
 * @property {number} repeats
 * @property {string} folder
 * @property {string} warmUpFolder
 * @property {string | undefined} tenthFolder without it, scaling is not checked
 */

/**
 * @param {Bench} bench
 * @param {Plan} plan
 * @param {import("./cells.mjs").Task} task
 */
async function measureCell(bench, { engines: wanted, tenthFolder }, task) {
  const { file, job } = task;
  // The peers are browser libraries. Only h5wasm also has a build for Node.
  const engines = ENGINES.filter(
    (engine) => wanted.includes(engine) && (engine !== "node-peer" || task.peer === "h5wasm"),
  );
  const cell = await measure(bench, task, engines);
  const scales = (job === "first" || job === "stats") && !isExempt(cell);
  if (tenthFolder && scales && cell.by.deckle) {
    const smaller = await measure(bench, await taskOf(tenthFolder, file, job), ["deckle"]);
    if (Math.round(cell.length / smaller.length) !== 10) {
      throw new Failure(`${tenthFolder} does not hold a tenth of the rows. Give the right --scale`);
    }
    cell.smaller = smaller.by;
    cell.faults.push(...smaller.faults);
  }
  const times = engines.map((engine) => `${engine} ${costs(cell.by[engine])}`);
  console.error([`${file} ${job}`, ...times, ...cell.faults].join(" | "));
  return cell;
}

/**
 * Prints the report, and tells whether every engine ran and agreed.
 * @param {Plan} plan
 */
export async function runSuite(plan) {
  await bundleReaders();
  const chromium = await launch();
  const bench = { ...plan, startChromium: chromium.start };
  /** @type {Cell[]} */
  const cells = [];
  try {
    for (const [file, workload] of Object.entries(FILES)) {
      for (const job of jobsOf(workload)) {
        if (!plan.files.includes(file) || !plan.jobs.includes(job)) continue;
        cells.push(await measureCell(bench, plan, await taskOf(plan.folder, file, job)));
      }
    }
  } finally {
    await chromium.close();
  }

  const remote = cells.some(({ file, job, by }) => file === "csr.h5" && job === "first" && by.node);
  const http = remote ? await httpCost(await taskOf(plan.folder, "csr.h5", "first")) : undefined;
  const wasmBytes = gzipSync(readFileSync(join(root, "dist/deckle.wasm")), { level: 9 }).length;
  const run = { chromium: chromium.version, repeats: plan.repeats };
  console.log(report(cells, verdicts(cells, http, wasmBytes), run));
  return cells.every(({ faults }) => faults.length === 0);
}
