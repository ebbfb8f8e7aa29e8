// Measuring one cell with several engines.
import { join } from "node:path";
import { agree } from "./answers.mjs";
import { FILES, rowsOf, strategiesOf } from "./cells.mjs";
import { startNode, startPython } from "./hosts/processes.mjs";
import { ask, trial } from "./trial.mjs";

/** @import { Answer } from "./answers.mjs" */
/** @import { Job, Task, Workload } from "./cells.mjs" */
/** @import { Costs, Host } from "./trial.mjs" */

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
 *
 * @typedef {object} Bench
 * @property {(reader: string) => Promise<Host>} startChromium
 * @property {string} warmUpFolder
 * @property {number} repeats
 */

/** @type {Map<string, number>} */
const lengths = new Map();

/** @param {string} path */
async function lengthOf(path) {
  if (!lengths.has(path)) {
    const python = startPython();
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
 * @param {Task} task
 */
async function contender({ startChromium, warmUpFolder }, engine, task) {
  const warmUp = await taskOf(warmUpFolder, task.file, task.job);
  const inBrowser = engine === "deckle" || engine === "peer";
  const reader = engine === "python" ? engine : engine.endsWith("peer") ? task.peer : "deckle";
  const start = inBrowser ? startChromium : engine === "python" ? startPython : startNode;
  /** @param {string | undefined} strategy */
  const run = async (strategy) => ({
    ...(await trial(await start(reader), { ...warmUp, strategy }, { ...task, strategy })),
    strategy,
  });

  const strategies = strategiesOf(reader, task, inBrowser);
  if (strategies.length === 1) return () => run(strategies[0]);
  const tried = [];
  for (const strategy of strategies) tried.push(await run(strategy));
  const [best] = tried.sort((a, b) => a.wallMs - b.wallMs);
  return () => run(best?.strategy);
}

/**
 * @param {Bench} bench
 * @param {Task} task
 * @param {Engine[]} engines
 * @returns {Promise<Cell>}
 */
export async function measure(bench, task, engines) {
  /** @type {string[]} */
  const faults = [];
  /** @type {Map<Engine, { run?: () => Promise<Measurement>, trials: Measurement[] }>} */
  const field = new Map(engines.map((engine) => [engine, { trials: [] }]));
  // Engines take turns, so that a change in the machine's load falls on all of them.
  for (let round = 0; round < bench.repeats; round++) {
    for (const [engine, entry] of field) {
      try {
        entry.run ??= await contender(bench, engine, task);
        entry.trials.push(await entry.run());
      } catch (error) {
        faults.push(`${engine} failed: ${/** @type {Error} */ (error).message}`);
        field.delete(engine);
      }
    }
  }

  const [judge, { trials: [reference] = [] } = {}] = [...field].at(-1) ?? [];
  for (const [engine, { trials }] of field) {
    if (reference && !trials.every(({ answer }) => agree(reference.answer, answer))) {
      faults.push(`${engine} and ${judge} give different answers`);
    }
  }
  const by = Object.fromEntries(
    [...field].map(([engine, { trials }]) => [engine, medians(trials)]),
  );
  return { file: task.file, job: task.job, length: await lengthOf(task.path), by, faults };
}

/** @param {Measurement[]} trials */
function medians(trials) {
  const costs = /** @type {const} */ (["wallMs", "cpuMs", "peakMb", "openMs"]).map((cost) => {
    const sorted = trials.map((trial) => Number(trial[cost])).sort((a, b) => a - b);
    const middle = (sorted.length - 1) / 2;
    return [cost, (Number(sorted[Math.floor(middle)]) + Number(sorted[Math.ceil(middle)])) / 2];
  });
  return { ...trials[0], ...Object.fromEntries(costs) };
}
