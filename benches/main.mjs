import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { setUpPackages } from "../scripts/setup/packages.mjs";
import { Failure, main, root, run } from "../scripts/setup/shell.mjs";
import { ENGINES, FILES, JOBS } from "./cells.mjs";
import { choose } from "./choose.mjs";
import { FAULTY_FILES, PARTS, WAYS } from "./sitting/parts.mjs";
import { QUESTIONS } from "./sitting/questions.mjs";
import { workloads } from "./workloads.mjs";

const ALL_FILES = [...Object.keys(FILES), ...FAULTY_FILES];

const USAGE = `Usage: npm run bench [-- OPTIONS]

Times deckle, its fastest JavaScript peers and Python, and prints a Markdown report. It fails if an
engine fails or the answers differ, not for a missed target. In a list, 'a*' means all that start so.

  --part A,B      fresh    One job on a fresh file
${Object.entries(PARTS)
  .map(([name, { title }]) => `${" ".repeat(18)}${name.padEnd(9)}${title}`)
  .join("\n")}
  --file A,B      ${ALL_FILES.join(", ")}
  --job A,B       of the part "fresh": ${Object.keys(JOBS).join(", ")}
  --question A,B  of the other parts: ${Object.keys(QUESTIONS).join(", ")}
  --engine A,B    ${ENGINES.join(", ")} (the first two run in Chromium)
  --way A,B       the ways in which DuckDB-wasm is tried: ${WAYS.join(", ")}
  --repeats N     trials of each, 3 by default
  --scale N       the files' size; the default of 1 writes about 1.6 GB in the cache
  --data DIR      the files of benches/make.py at that scale, if they are already written
  --no-scaling    leave out the comparison with a tenth of the rows
  --no-build      measure dist/ as it is`;

await main(async () => {
  const text = /** @type {const} */ ({ type: "string" });
  const flag = /** @type {const} */ ({ type: "boolean" });
  const { values: options } = parseArgs({
    options: {
      part: text,
      file: text,
      job: text,
      question: text,
      engine: text,
      way: text,
      repeats: text,
      scale: text,
      data: text,
      "no-scaling": flag,
      "no-build": flag,
      help: flag,
    },
  });
  if (options.help) return console.log(USAGE);
  const [repeats, scale] = [Number(options.repeats ?? 3), Number(options.scale ?? 1)];
  if (!(repeats >= 1 && scale > 0))
    throw new Failure("--repeats and --scale take positive numbers");
  const data = options.data && resolve(process.env.INIT_CWD ?? ".", options.data);
  /** @type {import("./run.mjs").Plan} */
  const plan = {
    parts: choose(options.part, ["fresh", ...Object.keys(PARTS)]),
    files: choose(options.file, ALL_FILES),
    // Naming only jobs leaves out the questions, and the other way round.
    jobs: options.question && !options.job ? [] : choose(options.job, Object.keys(JOBS)),
    questions:
      options.job && !options.question ? [] : choose(options.question, Object.keys(QUESTIONS)),
    engines: choose(options.engine, ENGINES),
    ways: choose(options.way, WAYS),
    repeats,
    scale,
    checksGrowth: !options["no-scaling"],
    folderAt: (size) => (data && size === scale ? data : workloads(size)),
  };

  setUpPackages();
  setUpPackages(join(root, "benches"));
  if (!options["no-build"]) run("node", ["scripts/build.mjs"], { stdio: [0, 2, 2] });

  // This imports npm packages, which a fresh checkout has only now.
  const { runBenchmark } = await import("./run.mjs");
  if (!(await runBenchmark(plan))) process.exitCode = 1;
});
