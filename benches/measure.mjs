// Measuring one cell with several engines.
import { join } from "node:path";
import { agree } from "./answers.mjs";
import { FILES, rowsOf, strategiesOf } from "./cells.mjs";
import { startNode, startPython } from "./hosts/processes.mjs";
import { ask, trial, WARM_UP_SCALE } from "./trial.mjs";
import { atItsBest, median, takeTurns } from "./turns.mjs";

/** @import { Answer } from "./answers.mjs" */
/** @import { Job, Task, Workload } from "./cells.mjs" */
/** @import { Bench } from "./run.mjs" */
/** @import { Costs } from "./trial.mjs" */

/**
 * @typedef {typeof import("./cells.mjs").ENGINES[number]} Engine
 * @typedef {Costs & { answer: Answer, strategy?: string }} Measurement
 *
 * @typedef {object} Cell
 * @property {string} file
 * @property {Job} job
 * @property {number} length the file's rows
 * @property {Partial<Record<Engine, Measurement>>} by medians
 * @property {Partial<Record<Engine, Measurement>>} [smaller] the same at a tenth of the rows
 * @property {string[]} faults
 */

/** @type {Map<string, number>} */
const lengths = new Map();

/** @param {string} path */
async function lengthOf(path) {
  if (!lengths.has(path)) {
    const python = startPython("floor");
    lengths.set(path, Number(await ask(python, "length", path).finally(python.stop)));
  }
  return Number(lengths.get(path));
}

/**
 * @param {string} folder
 * @param {string} file
 * @param {Job} job
 * @returns {Promise<Task>}
 */
export async function taskOf(folder, file, job) {
  const path = join(folder, file);
  const workload = /** @type {Workload} */ (FILES[file]);
  return { ...workload, file, path, job, rows: rowsOf(job, await lengthOf(path)) };
}

/**
 * Gives a function that runs one trial, in the engine's fastest way.
 * @param {Bench} bench
 * @param {Engine} engine
 * @param {Task} warmUp
 * @param {Task} task
 */
function contender({ startChromium }, engine, warmUp, task) {
  const inBrowser = engine === "deckle" || engine === "peer";
  const reader = engine === "python" ? "floor" : engine.endsWith("peer") ? task.peer : "deckle";
  const start = inBrowser ? startChromium : engine === "python" ? startPython : startNode;
  return atItsBest(strategiesOf(reader, task, inBrowser), async (strategy) => {
    const done = await trial(await start(reader), { ...warmUp, strategy }, { ...task, strategy });
    return /** @type {Measurement} */ (done);
  });
}

/**
 * @param {Bench} bench
 * @param {Task} task
 * @param {Engine[]} engines
 * @returns {Promise<Cell>}
 */
export async function measure(bench, task, engines) {
  const warmUp = await taskOf(bench.folderAt(WARM_UP_SCALE), task.file, task.job);
  const { trials, faults } = await takeTurns(engines, bench.repeats, (engine) =>
    contender(bench, engine, warmUp, task),
  );

  const [judge, [reference] = []] = [...trials].at(-1) ?? [];
  for (const [engine, own] of trials) {
    if (reference && !own.every(({ answer }) => agree(reference.answer, answer))) {
      faults.push(`${engine} and ${judge} give different answers`);
    }
  }
  const by = Object.fromEntries([...trials].map(([engine, own]) => [engine, medians(own)]));
  return { file: task.file, job: task.job, length: await lengthOf(task.path), by, faults };
}

/** @param {Measurement[]} trials */
function medians(trials) {
  const costs = /** @type {const} */ (["wallMs", "cpuMs", "peakMb"]).map((cost) => [
    cost,
    median(trials.map((trial) => trial[cost])),
  ]);
  return { ...trials[0], ...Object.fromEntries(costs) };
}
