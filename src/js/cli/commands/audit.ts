import type { AuditFinding, Column, DeckleFile, Path } from "deckle";
import type { Command } from "../command.js";
import { UsageError } from "../failure.js";
import type { Session } from "../session.js";
import { isFloat, plural } from "../spelling.js";
import { blindSpots, namedPath, rowNumbers, tableAt } from "../tables.js";
import { listed, pathText, shellWord } from "../terminal.js";

/** How many row numbers are given for each finding. */
const SHOWN = 10;

const CODES = Object.keys({
  duplicates: true,
  leakage: true,
  "conflicting-labels": true,
  "rare-class": true,
  constant: true,
  missing: true,
  nan: true,
} satisfies Record<AuditFinding["code"], true>);

const LABEL_NAME = /(^|[/_ ])(labels?|target|class|category|cls|y|cell_?type)$/i;

const FLAGS = { label: { type: "string" }, ignore: { type: "string", multiple: true } } as const;

export const audit: Command<typeof FLAGS> = {
  synopsis: "audit FILE...",
  summary: "look for repeated rows, leaks and doubtful labels",
  help: `Several inputs are one dataset, as in \`deckle audit train.csv test.csv\`.

Options:
      --label COL      the column that a model is to predict; without it, labels are not checked
      --ignore CODE    let a kind of finding pass; repeatable. The codes are
                       ${CODES.join(", ")}`,
  operands: [1, Infinity],
  flags: FLAGS,
  isGuard: true,

  async run({ operands, flags: { label, table, ignore = [] } }, session) {
    const accepted = ignore.flatMap((word) => word.split(","));
    const unknown = accepted.find((code) => !CODES.includes(code));
    if (unknown !== undefined) {
      throw new UsageError(`--ignore takes one of ${CODES.join(", ")}, not "${unknown}".`);
    }
    const file = await session.open(...operands);
    const path = table === undefined ? undefined : namedPath(file, table);
    const unread = await blindSpots(file, path, session);
    for (const spot of unread) session.warn(spot);

    const all = [];
    for (const finding of await file.audit({ label, path, ...session.doing("Auditing") })) {
      all.push(await reported(finding));
    }
    const findings = all.filter(({ report }) => !accepted.includes(report.code));
    const ignored = all.filter(({ report }) => accepted.includes(report.code));
    const likelyLabel = label === undefined ? await guessLabel(file, path, session) : undefined;

    return {
      report: {
        label: label ?? null,
        likelyLabel,
        isComplete: unread.length === 0,
        findings: findings.map(({ report }) => report),
        ignored: ignored.map(({ report }) => report),
      },
      lines: [
        ...findings.flatMap(({ lines }) => [...lines, ""]),
        ...ignored.flatMap(({ lines: [heading] }) => [`ignored: ${heading}`, ""]),
        ...(label === undefined ? [unlabelled(likelyLabel)] : []),
        ...(unread.length > 0 ? ["Not everything could be audited."] : []),
        `${findings.length > 0 ? plural(findings.length, "finding") : "No findings"}${ignored.length > 0 ? `, and ${ignored.length} ignored` : ""}.`,
      ],
      status: unread.length > 0 ? 2 : Number(findings.length > 0),
    };
  },
};

async function reported(finding: AuditFinding) {
  const { code, path, message, count, columns, fix } = finding;
  const rows = await rowNumbers(finding.rows, SHOWN);
  const heading = `${code}${path === "/" ? "" : ` in ${path}`}: ${message}`;
  return {
    report: { code, path, message, count, rows, columns, fix },
    lines: [heading, ...(count > 0 ? [`  rows ${withEquals(rows, finding)}`] : [])],
  };
}

/** Row numbers, with `=` between equal rows: `2 = 9, 4 = 11`, or `3 = /train 17` for a leak. */
function withEquals(rows: number[], { count, sets, sources = [] }: AuditFinding): string {
  const entries: string[] = [];
  for (const [position, row] of rows.entries()) {
    const twins = sources.flatMap(({ path, positions, indices }) => {
      const at = positions.indexOf(position);
      return at < 0 ? [] : [`${pathText(path)} ${indices[at]}`];
    });
    const before = sets && !sets.includes(position) ? entries.splice(-1) : [];
    entries.push([...before, row, ...twins].join(" = "));
  }
  return listed(entries, entries.length + count - rows.length, SHOWN);
}

async function guessLabel(file: DeckleFile, path: Path | undefined, session: Session) {
  const { columns } = await tableAt(file, path, session);
  const scalars = columns.filter(
    ({ shape, items }) => !items && shape.slice(1).every((size) => size === 1),
  );
  const clues: ((column: Column) => boolean)[] = [
    ({ meaning }) => meaning?.kind === "class",
    ({ name, dtype }) => LABEL_NAME.test(name) && !isFloat(dtype),
    ({ name }) => /^(label|target)$/i.test(name),
    ({ kind }) => kind === "categorical",
  ];
  return clues.map((clue) => scalars.find(clue)).find(Boolean)?.name ?? null;
}

function unlabelled(likely: string | null | undefined): string {
  const advice = likely
    ? `The label may be "${likely}": add --label=${shellWord(likely)}`
    : "Name their column with --label.";
  return `Labels were not checked. ${advice}`;
}
