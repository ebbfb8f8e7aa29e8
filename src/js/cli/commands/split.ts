import { basename, resolve, sep } from "node:path";
import type { SplitOptions, Table } from "deckle";
import { wholeNumber } from "../arguments.js";
import type { Command } from "../command.js";
import { UsageError } from "../failure.js";
import { oneTable } from "../tables.js";
import { choiceByFlag, FORMAT_USAGE, fileName, sourceChoice } from "../target.js";
import { checkTarget, describeWritten, warnOfOtherSplits, writeAll } from "../write.js";

const FLAGS = {
  validation: { type: "string" },
  test: { type: "string" },
  seed: { type: "string" },
  shuffle: { type: "boolean" },
  "no-shuffle": { type: "boolean" },
  stratify: { type: "string" },
  groups: { type: "string" },
  format: { type: "string" },
} as const;

export const split: Command<typeof FLAGS> = {
  synopsis: "split IN [OUT]",
  summary: "write train, validation and test files",
  help: `OUT is a new or empty folder. For reviews.csv, the default is reviews-split.

Options:
      --validation F   the share of rows to validate on, or 0 for none (default: 0.2)
      --test F         the share of rows to test on (default: none)
      --seed N         shuffle the rows with this seed
      --shuffle        shuffle them, by default with the seed 0
      --no-shuffle     keep their order, even with a seed
      --stratify COL   keep the shares of this column's labels in each part
      --groups COL     keep the rows that share a value of this column in one part
${FORMAT_USAGE}`,
  operands: [1, 2],
  flags: FLAGS,

  async run({ operands: [input, out = usualFolder(input)], flags }, session) {
    if (flags.shuffle && flags["no-shuffle"]) {
      throw new UsageError("--shuffle and --no-shuffle do not go together.");
    }
    const [validation, test] = [share("validation", flags.validation), share("test", flags.test)];
    if (validation === 0 && !test) throw new UsageError("--validation 0 needs a share for --test.");
    const seed = wholeNumber("--seed", flags.seed);
    const shuffle = !flags["no-shuffle"] && (flags.shuffle ?? seed !== undefined);
    const named = choiceByFlag(flags.format);
    const file = await session.open(input);
    const whole = await oneTable(file, flags.table, session);
    await checkTarget(out, session);

    const { stratify, groups } = flags;
    const options = { validation, test: test || undefined, seed, shuffle, stratify, groups };
    const parts = await partsOf(whole, { ...options, ...session.doing("Splitting") });
    const choice = named ?? sourceChoice(whole, input);
    const outputs = parts.map(([side, table]) => ({
      ...choice,
      table,
      name: fileName(side, table, choice),
    }));
    await warnOfOtherSplits(file, outputs, session);
    const written = await writeAll(out, outputs, session);
    const order = shuffle ? `shuffled with the seed ${seed ?? 0}` : "not shuffled";
    return {
      report: {
        path: whole.path,
        outputs: written.map((own, k) => ({ split: parts[k]?.[0], ...own })),
      },
      lines: [`Wrote, ${order}:`, ...describeWritten(written)],
    };
  },
};

async function partsOf(table: Table, options: SplitOptions): Promise<[string, Table][]> {
  // The second of two parts is the same rows, whichever it is called.
  const [sides, shares] =
    options.validation === 0
      ? [["train", "test"], { validation: options.test, test: undefined }]
      : [["train", "validation", "test"], {}];
  const parts = await table.split({ ...options, ...shares });
  return parts.map((part, position) => [sides[position] as string, part]);
}

function share(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (text.trim() !== "" && Number(text) >= 0 && Number(text) < 1) return Number(text);
  throw new UsageError(`--${flag} takes a share below 1, such as 0.1, not "${text}".`);
}

/** In the working directory, and named after the input. */
function usualFolder(input: string): string {
  const path = resolve(input.replace(/^(\w+:\/\/[^?#]*).*/, "$1"));
  if (`${process.cwd()}${sep}`.startsWith(`${path}${sep}`)) {
    throw new UsageError("The parts would become files of the input. Name a folder outside it.");
  }
  return `${basename(path).replace(/(?<=.)\.\w+(\.gz|\.zst|\.zip)?$/i, "")}-split`;
}
