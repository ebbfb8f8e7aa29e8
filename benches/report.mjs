// The cells of one job on a fresh file, as Markdown.
import { FILES, JOBS } from "./cells.mjs";
import { Footnotes, round, table } from "./markdown.mjs";
import { speedUp } from "./targets.mjs";

/** @import { Cell, Measurement } from "./measure.mjs" */

/** @param {Measurement | undefined} one */
export function costs(one) {
  return one ? [one.wallMs, one.cpuMs, one.peakMb].map(round).join(" / ") : "-";
}

/**
 * @param {Cell} cell
 * @param {Footnotes} notes
 */
function row({ file, job, by }, notes) {
  const { deckle, peer, node, python } = by;
  const ratio = deckle && peer ? `${speedUp(deckle, peer).toFixed(1)}x` : "-";
  return [
    file,
    JOBS[job],
    costs(deckle),
    costs(peer),
    [FILES[file]?.peer, peer?.strategy].filter(Boolean).join(", "),
    ratio + notes.mark(FILES[file]?.lessWork[job]),
    ...[node, by["node-peer"], python].map(costs),
  ];
}

/**
 * The paragraphs of a section.
 * @param {Cell[]} cells
 */
export function report(cells) {
  const head = ["File", "Job", "deckle", "Peer", "Peer's way", "Speed-up"];
  const notes = new Footnotes();
  const rows = cells.map((cell) => row(cell, notes));
  return [
    "### One job on a fresh file",
    "Each cell is wall ms / CPU ms / added peak MB. A note says where the others do less work.",
    table([[...head, "deckle in Node", "Peer in Node", "Python"], ...rows]),
    String(notes),
  ];
}
