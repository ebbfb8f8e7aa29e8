// The chosen parts of the benchmark, and their one report.
import { Failure } from "../scripts/setup/shell.mjs";
import { bundleReaders } from "./hosts/bundle.mjs";
import { launch } from "./hosts/chromium.mjs";
import { machine, round, verdictTable } from "./markdown.mjs";
import { runPart } from "./sitting/suite.mjs";
import { runFresh } from "./suite.mjs";

/**
 * @typedef {object} Plan
 * @property {string[]} parts
 * @property {string[]} files
 * @property {string[]} jobs
 * @property {string[]} questions
 * @property {string[]} engines
 * @property {string[]} ways those in which DuckDB-wasm is tried
 * @property {number} repeats
 * @property {number} scale
 * @property {boolean} checksGrowth whether to compare with a tenth of the rows
 * @property {(scale: number) => string} folderAt the files of make.py
 *
 * @typedef {Plan & { startChromium: (reader: string) => Promise<import("./trial.mjs").Host> }} Bench
 *
 * @typedef {object} Section what one part found
 * @property {string[]} paragraphs
 * @property {import("./verdicts.mjs").Verdict[]} verdicts
 * @property {string[]} faults
 */

/**
 * Prints the report, and tells whether every engine ran and agreed.
 * @param {Plan} plan
 */
export async function runBenchmark(plan) {
  await bundleReaders();
  const versions = new Set([`Node ${process.versions.node}`]);
  /** @type {Section[]} */
  const sections = [];
  for (const part of plan.parts) {
    const started = performance.now();
    /** @type {Awaited<ReturnType<typeof launch>> | undefined} */
    let chromium;
    /** @param {string} reader */
    const startChromium = async (reader) => {
      chromium ??= await launch();
      versions.add(`Chromium ${chromium.version}`);
      return chromium.start(reader);
    };
    try {
      const bench = { ...plan, startChromium };
      const section = await (part === "fresh" ? runFresh(bench) : runPart(bench, part));
      if (!section) continue;
      sections.push(section);
      console.error(`The part "${part}" took ${round((performance.now() - started) / 1000)} s`);
    } finally {
      await chromium?.close();
    }
  }
  if (sections.length === 0) throw new Failure("these options leave nothing to measure");

  const faults = sections.flatMap((section) => section.faults.map((fault) => `- **${fault}**`));
  const paragraphs = [
    `${machine()}. ${[...versions].join(", ")}. Each figure is a median over ${plan.repeats} ` +
      `${plan.repeats === 1 ? "trial" : "trials"}, at scale ${plan.scale}.`,
    ...sections.flatMap((section) => section.paragraphs),
    "### Targets",
    verdictTable(sections.flatMap((section) => section.verdicts)),
    faults.length > 0 ? faults.join("\n") : "All engines and trials gave the same answers.",
  ];
  console.log(paragraphs.filter(Boolean).join("\n\n"));
  return faults.length === 0;
}
