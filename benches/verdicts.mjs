// Holding figures to a target. One with no figures in the run is not judged.

/** @typedef {{ target: string, measured?: string, met?: boolean }} Verdict */
/** @typedef {{ name: string, value: number }} Figure */

/**
 * @param {Figure[]} list
 * @returns {Figure[]}
 */
export function geometricMean(list) {
  if (list.length === 0) return [];
  const logs = list.reduce((sum, { value }) => sum + Math.log(value), 0);
  return [{ name: `${list.length} cells`, value: Math.exp(logs / list.length) }];
}

/**
 * Holds each figure to a bound. Tells every one that is beyond it, or else the nearest.
 * @param {string} subject
 * @param {Figure[]} list
 * @param {"at least" | "at most"} side
 * @param {number} bound
 * @param {string} unit
 * @returns {Verdict}
 */
export function judge(subject, list, side, bound, unit) {
  const target = `${subject}: ${side} ${bound}${unit}`;
  if (list.length === 0) return { target };
  const excess = (/** @type {Figure} */ { value }) =>
    (value - bound) * (side === "at most" ? 1 : -1);
  const ranked = list.toSorted((a, b) => excess(b) - excess(a));
  const beyond = ranked.filter((figure) => excess(figure) > 0);
  const told = beyond.length > 0 ? beyond : ranked.slice(0, 1);
  const measured = told.map(
    ({ name, value }) => `${Number(value.toPrecision(3))}${unit} (${name})`,
  );
  return { target, measured: measured.join("; "), met: beyond.length === 0 };
}
