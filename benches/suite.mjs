// One job on a fresh file: the chosen cells and checks, from first trial to report.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Failure, root } from "../scripts/setup/shell.mjs";
import { ENGINES, FILES, JOBS, jobsOf } from "./cells.mjs";
import { httpCost } from "./http.mjs";
import { measure, taskOf } from "./measure.mjs";
import { costs, report } from "./report.mjs";
import { verdicts } from "./targets.mjs";

/** @import { Cell } from "./measure.mjs" */
/** @import { Bench, Section } from "./run.mjs" */

/**
 * @param {Bench} bench
 * @param {import("./cells.mjs").Task} task
 */
async function measureCell(bench, task) {
  const { file, job } = task;
  // The peers are browser libraries. Only h5wasm also has a build for Node.
  const engines = ENGINES.filter(
    (engine) =>
      bench.engines.includes(engine) && (engine !== "node-peer" || task.peer === "h5wasm"),
  );
  const cell = await measure(bench, task, engines);
  if (bench.checksGrowth && (job === "first" || job === "stats") && cell.by.deckle) {
    const tenth = bench.folderAt(bench.scale / 10);
    const smaller = await measure(bench, await taskOf(tenth, file, job), ["deckle"]);
    if (Math.round(cell.length / smaller.length) !== 10) {
      throw new Failure(`${tenth} does not hold a tenth of the rows. Give the right --scale`);
    }
    cell.smaller = smaller.by;
    cell.faults.push(...smaller.faults);
  }
  const times = engines.map((engine) => `${engine} ${costs(cell.by[engine])}`);
  console.error([`${file} ${job}`, ...times, ...cell.faults].join(" | "));
  return cell;
}

/**
 * @param {Bench} bench
 * @returns {Promise<Section | undefined>}
 */
export async function runFresh(bench) {
  const folder = bench.folderAt(bench.scale);
  /** @type {Cell[]} */
  const cells = [];
  for (const [file, workload] of Object.entries(FILES)) {
    for (const job of jobsOf(workload)) {
      if (!bench.files.includes(file) || !bench.jobs.includes(job)) continue;
      cells.push(await measureCell(bench, await taskOf(folder, file, job)));
    }
  }
  if (cells.length === 0) return undefined;

  const remote = cells.some(({ file, job, by }) => file === "csr.h5" && job === "first" && by.node);
  const http = remote ? await httpCost(await taskOf(folder, "csr.h5", "first")) : undefined;
  const wasmBytes = gzipSync(readFileSync(join(root, "dist/deckle.wasm")), { level: 9 }).length;
  return {
    paragraphs: report(cells),
    verdicts: verdicts(cells, http, wasmBytes),
    faults: cells.flatMap(({ file, job, faults }) =>
      faults.map((fault) => `${file}, ${JOBS[job]}: ${fault}`),
    ),
  };
}
