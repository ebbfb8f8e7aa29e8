// The chosen sittings of one part, from first trial to report.
import { usableCores } from "../hosts/processes.mjs";
import { round } from "../markdown.mjs";
import { measure } from "./measure.mjs";
import { ENTRANTS, PARTS } from "./parts.mjs";
import { report } from "./report.mjs";
import { verdicts } from "./targets.mjs";

/** @import { Bench, Section } from "../run.mjs" */
/** @import { Entrant, Part } from "./parts.mjs" */

/**
 * @param {Bench} bench
 * @param {Entrant} entrant
 */
function takesPart({ engines, checksGrowth }, { engine, isTenth, cores }) {
  if (!engines.includes(engine) || (isTenth && !checksGrowth)) return false;
  return !cores || usableCores().length >= cores;
}

/**
 * @param {Bench} bench
 * @param {string} name
 * @returns {Promise<Section | undefined>}
 */
export async function runPart(bench, name) {
  const part = /** @type {Part} */ (PARTS[name]);
  const chosen = part.sittings
    .map(({ file, questions, entrants }) => ({
      file,
      questions: questions.filter((question) => bench.questions.includes(question)),
      entrants: entrants.filter((who) => takesPart(bench, ENTRANTS[who])),
    }))
    .filter(({ file, questions }) => bench.files.includes(file) && questions.length > 0);
  if (chosen.length === 0) return undefined;

  const outcomes = [];
  for (const sitting of chosen.filter(({ entrants }) => entrants.length > 0)) {
    const outcome = await measure(bench, sitting, part.asksOnce);
    const times = Object.entries(outcome.by).map(([who, one]) => `${who} ${round(one.wallMs)}`);
    console.error([`${name} ${sitting.file}`, ...times, ...outcome.faults].join(" | "));
    outcomes.push(outcome);
  }
  return {
    paragraphs: outcomes.length > 0 ? report(part, outcomes) : [],
    verdicts: verdicts(name, outcomes),
    faults: outcomes.flatMap(({ file, faults }) => faults.map((fault) => `${file}, ${fault}`)),
  };
}
