// Measuring one sitting with several entrants.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { agree, toAnswer } from "../answers.mjs";
import { FILES } from "../cells.mjs";
import { startNode, startPython, usableCores } from "../hosts/processes.mjs";
import { ask, trial, WARM_UP_SCALE } from "../trial.mjs";
import { atItsBest, median, takeTurns } from "../turns.mjs";
import { faultyInputs } from "../workloads.mjs";
import { ENTRANTS, FAULTY_FILES } from "./parts.mjs";
import { asksOf, questionOf } from "./questions.mjs";

/** @import { Answer } from "../answers.mjs" */
/** @import { Bench } from "../run.mjs" */
/** @import { Entrant, Sitting, Who } from "./parts.mjs" */
/** @import { Ask, Name } from "./questions.mjs" */
/** @import { Task, Times } from "./sit.mjs" */

/**
 * @typedef {import("../trial.mjs").Costs & Times & { answer: Answer[] }} Done
 * @typedef {Done & { task: Task, strategy?: string }} Trial
 *
 * @typedef {object} Timing an entrant's medians
 * @property {number} wallMs the whole sitting
 * @property {number} openMs
 * @property {Partial<Record<Name, { first: number, later: number, slowest: number }>>} questions
 * the first answer, the median of the later ones, and the slowest of those
 * @property {number} peakMb
 * @property {number} [writtenMb] the size of an export on disk
 * @property {string} [strategy]
 *
 * @typedef {Sitting & { by: Partial<Record<Who, Timing>>, faults: string[] }} Outcome
 */

/**
 * @param {Bench} bench
 * @param {Sitting} sitting
 * @param {boolean} asksOnce
 * @returns {Promise<Outcome>}
 */
export async function measure(bench, sitting, asksOnce) {
  const { file, questions, entrants } = sitting;
  const scratch = mkdtempSync(join(tmpdir(), "deckle-bench-"));
  /** @type {(entrant: Entrant, scale: number) => Task} */
  const taskAt = ({ instead }, scale) => ({
    file,
    path: join((FAULTY_FILES.includes(file) ? faultyInputs : bench.folderAt)(scale), file),
    asks: (instead ? [instead] : questions).flatMap((question) =>
      asksOf(question, scale).slice(0, asksOnce ? 1 : undefined),
    ),
    output: join(scratch, file),
    scanned: FILES[file]?.stats,
  });

  try {
    const { trials, faults } = await takeTurns(entrants, bench.repeats, (who) => {
      /** @type {Entrant} */
      const entrant = ENTRANTS[who];
      const task = taskAt(entrant, entrant.isTenth ? bench.scale / 10 : bench.scale);
      return contender(bench, entrant, taskAt(entrant, WARM_UP_SCALE), task);
    });
    const by = Object.fromEntries([...trials].map(([who, own]) => [who, medians(own)]));
    return { ...sitting, by, faults: [...faults, ...(await disagreements(trials))] };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/**
 * Gives a function that runs one trial, in the entrant's fastest way.
 * @param {Bench} bench
 * @param {Entrant} entrant
 * @param {Task} warmUp
 * @param {Task} task
 * @returns {() => Promise<Trial>}
 */
function contender({ startChromium, ways }, { engine, cores }, warmUp, task) {
  const isPeer = engine.endsWith("peer");
  const reader = isPeer ? "duckdb" : "deckle-sitting";
  const start = () => {
    if (engine === "python") return startPython("sitting.floor");
    if (engine === "deckle" || engine === "peer") return startChromium(reader);
    return startNode(reader, cores ? usableCores().slice(0, cores) : undefined);
  };
  let isFirst = true;

  return atItsBest(isPeer ? ways : [undefined], async (strategy, timeToBeatMs) => {
    const timed = { ...task, strategy, timeToBeatMs };
    const done = /** @type {Done} */ (await trial(await start(), { ...warmUp, strategy }, timed));
    if (task.asks[0]?.question === "half") {
      // Reading an export back takes as long as writing it, so it is done once for each entrant.
      done.answer = isFirst ? [await readBack(task.output)] : [];
      rmSync(task.output);
    }
    isFirst = false;
    return { ...done, task };
  });
}

/**
 * What its Python library finds in an exported file.
 * @param {string} path
 */
async function readBack(path) {
  const python = startPython("sitting.floor");
  return /** @type {Answer} */ (await ask(python, "read_back", path).finally(python.stop));
}

/**
 * Holds each answer to the planted one, or else to the first that was given to the same question.
 * @param {Map<Who, Trial[]>} trials
 */
async function disagreements(trials) {
  /** @type {Map<string, { who: string, answer: Answer }>} */
  const references = new Map();
  /** @type {Set<string>} */
  const faults = new Set();
  for (const [who, own] of trials) {
    for (const { task, answer: answers } of own) {
      for (const [k, answer] of answers.entries()) {
        const asked = /** @type {Ask} */ (task.asks[k]);
        const key = JSON.stringify([task.path, asked]);
        const reference = references.get(key) ?? (await planted(task, asked)) ?? { who, answer };
        references.set(key, reference);
        if (agree(reference.answer, answer)) continue;
        faults.add(`${questionOf(asked.question).title}: ${who} and ${reference.who} differ`);
      }
    }
  }
  return faults;
}

/**
 * @param {Task} task
 * @param {Ask} asked
 */
async function planted({ file, path }, { question }) {
  if (!FAULTY_FILES.includes(file)) return undefined;
  const parts = JSON.parse(readFileSync(join(path, "../answers.json"), "utf8"))[question];
  return { who: "the planted answer", answer: await toAnswer({ parts }) };
}

/**
 * @param {Trial[]} trials
 * @returns {Timing}
 */
function medians(trials) {
  const { task, answer, strategy } = /** @type {Trial} */ (trials[0]);
  const questions = [...new Set(task.asks.map(({ question }) => question))].map((name) => {
    const laps = trials.map(({ askMs }) => askMs.filter((_, k) => task.asks[k]?.question === name));
    const first = median(laps.flatMap((own) => own.slice(0, 1)));
    const later = laps.map((own) => own.slice(1));
    const slowest = median(later.map((own) => Math.max(...own)));
    return [name, { first, later: median(later.flat()), slowest }];
  });
  return {
    wallMs: median(trials.map(({ wallMs }) => wallMs)),
    openMs: median(trials.map(({ openMs }) => openMs)),
    peakMb: median(trials.map(({ peakMb }) => peakMb)),
    questions: Object.fromEntries(questions),
    writtenMb: task.asks[0]?.question === "half" ? Number(answer[0]?.bytes) / 1e6 : undefined,
    strategy,
  };
}
