// Repeating trials fairly, for any benchmark that compares engines.

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (Number(sorted[Math.floor(middle)]) + Number(sorted[Math.ceil(middle)])) / 2;
}

/**
 * Gives a function that runs one trial. Its first call tries every strategy and gives the fastest
 * trial, and later calls keep to that strategy.
 * @template {{ wallMs: number }} Trial
 * @param {(string | undefined)[]} strategies
 * @param {(strategy: string | undefined, timeToBeatMs?: number) => Promise<Trial>} run
 */
export function atItsBest([first, ...others], run) {
  let chosen = first;
  return async () => {
    let best = await run(chosen);
    for (const strategy of others.splice(0)) {
      const rival = await run(strategy, best.wallMs);
      if (rival.wallMs < best.wallMs) [chosen, best] = [strategy, rival];
    }
    return { ...best, strategy: chosen };
  };
}

/**
 * Engines take turns, so that a change in the machine's load falls on all of them. One that fails
 * leaves a fault and no trials.
 * @template {string} Name
 * @template Trial
 * @param {Name[]} names
 * @param {number} repeats
 * @param {(name: Name) => () => Promise<Trial>} contender
 */
export async function takeTurns(names, repeats, contender) {
  const runs = new Map(names.map((name) => [name, contender(name)]));
  /** @type {Map<Name, Trial[]>} */
  const trials = new Map(names.map((name) => [name, []]));
  /** @type {string[]} */
  const faults = [];
  for (let round = 0; round < repeats; round++) {
    for (const [name, run] of runs) {
      try {
        trials.get(name)?.push(await run());
      } catch (error) {
        faults.push(`${name} failed: ${/** @type {Error} */ (error).message}`);
        runs.delete(name);
        trials.delete(name);
      }
    }
  }
  return { trials, faults };
}
