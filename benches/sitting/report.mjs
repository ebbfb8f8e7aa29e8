// The sittings of one part, as Markdown.
import { Footnotes, round, table } from "../markdown.mjs";
import { ENTRANTS } from "./parts.mjs";
import { questionOf } from "./questions.mjs";

/** @import { Outcome, Timing } from "./measure.mjs" */
/** @import { Part, Who } from "./parts.mjs" */

/**
 * @typedef {object} Line
 * @property {string} title
 * @property {(timing: Timing) => number[]} times
 * @property {(timing: Timing, who: Who) => string} [remark] what follows an entrant's times
 * @property {string} [lessWork]
 */

const ONCE =
  "Each cell is the ms from `open` to the answer, and deckle's also has its added peak memory.";
const REPEATED = "Each cell is the ms of the first answer / the median ms of the later ones.";

/**
 * @param {Timing} timing
 * @param {Who} who
 */
function details({ peakMb, writtenMb, strategy }, who) {
  const peak = ENTRANTS[who].engine === "node" && `peak ${round(peakMb)} MB`;
  const told = [strategy, peak, writtenMb && `file ${round(writtenMb)} MB`].filter(Boolean);
  return told.length > 0 ? ` (${told.join(", ")})` : "";
}

/**
 * @param {Part} part
 * @param {Outcome} outcome
 * @returns {Line[]}
 */
function linesOf({ asksOnce }, { questions }) {
  /** @type {Line["times"]} */
  const whole = ({ wallMs }) => [wallMs];
  if (asksOnce) {
    return questions.map((name) => ({ ...questionOf(name), times: whole, remark: details }));
  }
  return [
    { title: "open", times: ({ openMs }) => [openMs] },
    ...questions.map((name) => ({
      ...questionOf(name),
      times: (/** @type {Timing} */ { questions: { [name]: own } }) =>
        own ? [own.first, own.later] : [],
    })),
    {
      title: "the whole sitting",
      times: whole,
      remark: ({ strategy }) => (strategy ? ` (${strategy})` : ""),
    },
  ];
}

/**
 * The paragraphs of a section. An entrant or a ratio with no figures has no column.
 * @param {Part} part
 * @param {Outcome[]} outcomes
 */
export function report(part, outcomes) {
  const entrants = [...new Set(outcomes.flatMap((outcome) => outcome.entrants))];
  const ratios = part.ratios.filter(({ of, to }) => entrants.includes(of) && entrants.includes(to));
  const notes = new Footnotes();

  /** @type {(outcome: Outcome, line: Line) => string[]} */
  const row = ({ file, by }, { title, times, remark, lessWork }) => [
    file,
    title + notes.mark(lessWork),
    ...entrants.map((who) => {
      const own = by[who];
      return own ? times(own).map(round).join(" / ") + (remark?.(own, who) ?? "") : "-";
    }),
    ...ratios.map(({ of, to }) => {
      const [ours, theirs] = [by[of], by[to]].map((own) => own && times(own));
      if (!ours || !theirs) return "-";
      return ours.map((ms, k) => `${(ms / Number(theirs[k])).toFixed(2)}x`).join(" / ");
    }),
  ];
  const rows = outcomes.flatMap((one) => linesOf(part, one).map((line) => row(one, line)));
  const columns = [...entrants.map((who) => ENTRANTS[who]), ...ratios].map(({ title }) => title);
  return [
    `### ${part.title}`,
    `${part.asksOnce ? ONCE : REPEATED} Each ratio divides one time by another.`,
    table([["File", "Question", ...columns], ...rows]),
    String(notes),
  ];
}
