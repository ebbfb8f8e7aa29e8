import { parseArgs } from "node:util";
import { setUpPackages } from "../../scripts/setup/packages.mjs";
import { Failure, main, run } from "../../scripts/setup/shell.mjs";
import { choose } from "../choose.mjs";
import { round } from "../markdown.mjs";
import { JOBS } from "./jobs.mjs";
import { faultsOf, report } from "./report.mjs";

const SMALL_MEMORY = 64 * 2 ** 20;

const USAGE = `Usage: npm run bench:limits [-- OPTIONS]

Measures memory, growth and stalls on large and lopsided files, and prints a Markdown report.
It fails if a job fails or gives a wrong answer, not for a missed target.

  --job A,B    the jobs below; 'wide-*' means all that start so
  --run A,B    full, tenth (of the size), small (full size with \`memory\` at 64 MB)
  --repeats N  runs at full size and at a tenth, 3 by default
  --scale N    multiplies the sizes, 1 by default
  --no-build   measure dist/ as it is

${Object.entries(JOBS)
  .map(([name, { title }]) => `  ${name.padEnd(21)}${title}`)
  .join("\n")}`;

/**
 * A run's phases, each as its CPU time and its longest step.
 * @param {import("./measure.mjs").Run} run
 */
function summary({ costs, fault }) {
  if (!costs) return fault;
  const phases = [...new Set(costs.phases.map(({ name }) => name))].map((name) => {
    const own = costs.phases.filter((phase) => phase.name === name);
    const cpuMs = own.reduce((sum, phase) => sum + phase.cpuMs, 0);
    return `${name} ${round(cpuMs)} (step ${round(Math.max(...own.map(({ stepMs }) => stepMs)))})`;
  });
  return `${round(costs.peakMb)} MB | ${phases.join(", ")}`;
}

await main(async () => {
  const text = /** @type {const} */ ({ type: "string" });
  const flag = /** @type {const} */ ({ type: "boolean" });
  const { values: options } = parseArgs({
    options: { job: text, run: text, repeats: text, scale: text, "no-build": flag, help: flag },
  });
  if (options.help) return console.log(USAGE);
  const [repeats, scale] = [Number(options.repeats ?? 3), Number(options.scale ?? 1)];
  if (!(repeats >= 1 && scale > 0)) {
    throw new Failure("--repeats and --scale take positive numbers");
  }
  const settings = {
    tenth: { scale: scale / 10, repeats },
    full: { scale, repeats },
    small: { scale, memory: SMALL_MEMORY, repeats: 1 },
  };
  const names = choose(options.job, Object.keys(JOBS));
  const runs = choose(options.run, Object.keys(settings));

  if (!options["no-build"]) {
    setUpPackages();
    run("node", ["scripts/build.mjs"], { stdio: [0, 2, 2] });
  }
  // This imports npm packages, which a fresh checkout has only now.
  const { measure } = await import("./measure.mjs");
  const results = [];
  for (const [name, job] of Object.entries(JOBS).filter(([name]) => names.includes(name))) {
    /** @type {import("./report.mjs").Result} */
    const result = { name, title: job.title, isMany: job.isMany };
    for (const [kind, setting] of Object.entries(settings)) {
      if (!runs.includes(kind)) continue;
      const outcome = await measure(name, job, setting);
      console.error(`${name}, ${kind}: ${summary(outcome)}`);
      Object.assign(result, { [kind]: outcome });
    }
    results.push(result);
  }
  console.log(report(results, scale));
  if (faultsOf(results).length > 0) process.exitCode = 1;
});
