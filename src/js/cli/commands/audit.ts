import type { AuditFinding, DeckleFile, Table } from "deckle";
import type { Command } from "../command.js";
import { UsageError } from "../failure.js";
import { isWithin, likelyLabel, plural } from "../from-page.js";
import type { Session } from "../session.js";
import { blindSpots, isRoot, namedPath, oneTable, rowNumbers, tableAt } from "../tables.js";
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
    const [split] = path === undefined ? file.splits : [];
    const main = await (split ? tableAt(file, split, session) : oneTable(file, table, session));
    if (split) warnOfOtherTables(file, session);
    // Files that were named together, and are neither splits nor shards, would pass unread.
    const isApart = operands.length > 1 && file.tables.length > 1 && !split && path === undefined;
    const isComplete = unread.length === 0 && !isApart;

    const found = await file.audit({ label, path, ...session.doing("Auditing") });
    const all = await Promise.all(found.map(reported));
    const findings = all.filter(({ report }) => !accepted.includes(report.code));
    const ignored = all.filter(({ report }) => accepted.includes(report.code));
    const likely = label === undefined ? guessLabel(main) : undefined;
    const verdict =
      (findings.length > 0 ? plural(findings.length, "finding") : "No findings") +
      (ignored.length > 0 ? `, and ${ignored.length} ignored.` : ".");

    return {
      report: {
        label: label ?? null,
        likelyLabel: likely,
        isComplete,
        findings: findings.map(({ report }) => report),
        ignored: ignored.map(({ report }) => report),
      },
      lines: [
        ...findings.flatMap(({ lines }) => [...lines, ""]),
        ...ignored.flatMap(({ lines: [heading] }) => [`ignored: ${heading}`, ""]),
        ...(likely === undefined ? [] : [unlabelled(likely)]),
        ...(isComplete ? [] : ["Not everything could be audited."]),
        verdict,
      ],
      status: isComplete ? Number(findings.length > 0) : 2,
    };
  },
};

function warnOfOtherTables({ tables, splits }: DeckleFile, session: Session): void {
  const others = tables.filter(({ path }) => !splits.some((split) => isWithin(path, split)));
  if (others.length === 0) return;
  const names = listed(others.map(({ path }) => pathText(path)));
  const message = `Only the splits are audited, and not ${names}. Choose with --table.`;
  session.warn({ code: "other-tables", path: "", message });
}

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
      const place = isRoot(path) ? "" : `${pathText(path)} `;
      return at < 0 ? [] : [`${place}${indices[at]}`];
    });
    const before = sets && !sets.includes(position) ? entries.splice(-1) : [];
    entries.push([...before, row, ...twins].join(" = "));
  }
  return listed(entries, entries.length + count - rows.length, SHOWN);
}

function guessLabel({ columns }: Table): string | null {
  const likely = likelyLabel(columns) ?? columns.find(({ kind }) => kind === "categorical");
  return likely?.name ?? null;
}

function unlabelled(likely: string | null): string {
  const advice = likely
    ? `The label may be "${likely}": add --label=${shellWord(likely)}`
    : "Name their column with --label.";
  return `Labels were not checked. ${advice}`;
}
