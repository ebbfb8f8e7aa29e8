import { statSync } from "node:fs";
import { extname } from "node:path";
import { DeckleError, type DeckleFile, formats, type Path, type Table } from "deckle";
import { wholeNumber } from "../arguments.js";
import type { Command } from "../command.js";
import { InputError, UsageError } from "../failure.js";
import { segmentsOf, suffixOf } from "../from-page.js";
import { readSelection, SELECTION_FLAGS, SELECTION_USAGE, select } from "../selection.js";
import type { Session } from "../session.js";
import { suitOneTable } from "../steps-file.js";
import { missingParts, oneTable, tableAt } from "../tables.js";
import {
  type Choice,
  choiceByFlag,
  choiceBySuffix,
  FORMAT_USAGE,
  fileName,
  sourceChoice,
} from "../target.js";
import {
  checkTarget,
  describeWritten,
  type Output,
  warnOfOtherSplits,
  writeAll,
  writeOne,
} from "../write.js";

const FLAGS = {
  format: { type: "string" },
  "shard-rows": { type: "string" },
  ...SELECTION_FLAGS,
} as const;

export const convert: Command<typeof FLAGS> = {
  synopsis: "convert IN OUT",
  summary: "write the rows in another format, or only some of them",
  help: `OUT's suffix tells the format. If OUT is a folder, such as out/, it gets every split.

Options:
${FORMAT_USAGE}
      --shard-rows N   write a folder of shards, each with this many rows
${SELECTION_USAGE}`,
  operands: [2, 2],
  flags: FLAGS,

  async run({ operands: [input, out = ""], flags }, session) {
    const shardRows = wholeNumber("--shard-rows", flags["shard-rows"], 1);
    const named = choiceByFlag(flags.format);
    const selection = await readSelection(flags, session);
    const file = await session.open(input);
    await checkTarget(out, session);

    const bySuffix = choiceBySuffix(suffixOf(out));
    const takesAll = flags.table === undefined;
    const makesFolder = shardRows !== undefined || Boolean(named && formats[named.format].isFolder);
    // A bare name is a folder only if there are several tables to put in it.
    const needsFolder = extname(out) === "" && takesAll && file.tables.length > 1;
    const isOneStore = /\.zip$/i.test(out) || (bySuffix && formats[bySuffix.format].isFolder);
    const isFolder = !isOneStore && (makesFolder || needsFolder || namesFolder(out));
    const tables =
      isFolder && takesAll
        ? await allTables(file, input, session)
        : [await mainTable(file, flags.table, session)];
    if (tables.length > 1 && selection.saved && suitOneTable(selection.saved.steps)) {
      throw new UsageError("These steps are about the rows of one table. Choose it with --table.");
    }

    const outputs: Output[] = [];
    for (const whole of tables) {
      const choice = named ?? bySuffix ?? unnamedChoice(whole, input, isFolder ? "" : out);
      const name = fileName(stemOf(whole.path), whole, choice, shardRows !== undefined);
      outputs.push({ ...choice, table: await select(whole, selection, session), name, shardRows });
    }
    await warnOfOtherSplits(file, outputs, session);
    const [first] = outputs as [Output];
    const isItsOwnFolder = tables.length === 1 && (shardRows || formats[first.format].isFolder);
    const written = await (isFolder && !isItsOwnFolder
      ? writeAll(out, outputs, session)
      : writeOne({ ...first, name: out }, session));
    return {
      report: { outputs: written.map((own, k) => ({ path: tables[k]?.path, ...own })) },
      lines: ["Wrote:", ...describeWritten(written)],
    };
  },
};

function namesFolder(out: string): boolean {
  return /[/\\]$/.test(out) || Boolean(statSync(out, { throwIfNoEntry: false })?.isDirectory());
}

async function allTables(file: DeckleFile, input: string, session: Session): Promise<Table[]> {
  const [missing] = await missingParts(file, session);
  if (missing) {
    const message = `Not every table can be converted. ${missing.message}`;
    const code = missing.code === "unreadable" ? "corrupt" : "limit";
    throw new InputError(input, new DeckleError(code, message, missing));
  }
  // Without any table, asking for the main one gives the error that says so.
  const paths = file.tables.length > 0 ? file.tables.map(({ path }) => path) : [undefined];
  const tables: Table[] = [];
  for (const path of paths) tables.push(await tableAt(file, path, session));
  return tables;
}

async function mainTable(file: DeckleFile, flag: string | undefined, session: Session) {
  const table = await oneTable(file, flag, session);
  if (flag === undefined) for (const part of await missingParts(file, session)) session.warn(part);
  return table;
}

/** The source's format, unless OUT has a suffix that asks for something else. */
function unnamedChoice(table: Table, input: string, out: string): Choice {
  const [choice, suffix] = [sourceChoice(table, input), suffixOf(out)];
  const isKept = suffix === suffixOf(input) || formats[choice.format].keptSuffixes.includes(suffix);
  if (suffix === "" || isKept) return choice;
  throw new UsageError(`The suffix ".${suffix}" tells no format. Name one with --format.`);
}

/** A table's path as that of a file. Its segments come from the source, and must stay below the folder. */
function stemOf(path: Path): string {
  const safe = (segment: string) => segment.replace(/^\.+|[/\\:*?"<>|\p{Cc}]/gu, "_");
  const bare = (name: string) =>
    choiceBySuffix(suffixOf(name)) ? name.replace(/\.\w+(\.gz|\.zst)?$/i, "") : name;
  return segmentsOf(path).map(safe).map(bare).join("/") || "data";
}
