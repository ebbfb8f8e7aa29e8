import type { Column, Table } from "deckle";
import { useMemo } from "preact/hooks";
import { Preview } from "../grid/Preview";
import { Thumbnails } from "../media/thumbnails";
import { columnOf } from "../state/tables";
import { formatCount, plural } from "../text/format";
import { tableName } from "../text/names";
import { usePages } from "../ui/Pager";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";
import {
  type Audited,
  columnsToShow,
  countSets,
  type EqualSet,
  type Member,
  readSets,
} from "./sets";

const SETS_ON_A_PAGE = 24;
const PICTURE_SIDE = 96;

const nameOf = ({ table, number }: Member) => `${tableName(table.path) || "row"} ${number}`;

interface CardProps extends EqualSet {
  columns: readonly Column[];
  label?: string;
  thumbnails: Map<Table, Thumbnails>;
}

function SetCard({ members, size, columns, label, thumbnails }: CardProps) {
  function cellOf(member: Member, name: string) {
    const column = columnOf(member.table, name);
    const pictures = thumbnails.get(member.table);
    if (!column || !pictures) return <span class="muted">no such column</span>;
    const { text = "", size } = member.cells.get(name) ?? {};
    const value = (
      <>
        {size !== undefined && <span class="size">{formatCount(size)}</span>}
        <Preview
          column={column}
          text={text}
          thumbnails={pictures}
          row={member.number}
          side={PICTURE_SIDE}
        />
      </>
    );
    return name === label && member.differs ? (
      <mark title="The label differs">≠ {value}</mark>
    ) : (
      value
    );
  }

  return (
    <li class="set">
      <table aria-label={members.map(nameOf).join(" and ")}>
        <thead>
          <tr>
            <td />
            {members.map((member) => (
              <th key={member} scope="col">
                {nameOf(member)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {columns.map(({ name }) => (
            <tr key={name}>
              <th scope="row" class="clip" title={name}>
                {name}
              </th>
              {members.map((member) => (
                <td key={member}>{cellOf(member, name)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {size > members.length && (
        <p class="muted">and {plural(size - members.length, "more row")}</p>
      )}
    </li>
  );
}

/** A finding's equal rows, side by side. Only one page of them is read. */
export function EqualRows(audited: Audited) {
  const { finding, tables, label } = audited;
  const { start, stop, pager } = usePages(countSets(finding), SETS_ON_A_PAGE, "Pages of sets");
  const result = useAsync((call) => readSets(audited, start, stop, call), [finding, start]);
  const thumbnails = useMemo(
    () => new Map(tables.map((table) => [table, new Thumbnails(table)])),
    [tables],
  );
  const columns = columnsToShow(finding, label);
  const unshown = finding.rows.columns.length - columns.length;
  return (
    <>
      <Await result={result}>
        {(sets) => (
          <div class="detail-scroller" tabIndex={0}>
            <ul class="sets" aria-label="Equal rows">
              {sets.map((set) => (
                <SetCard key={set} {...set} {...{ columns, label, thumbnails }} />
              ))}
            </ul>
            {unshown > 0 && (
              <p class="muted">“Open in the table” shows {plural(unshown, "more column")}.</p>
            )}
          </div>
        )}
      </Await>
      {pager}
    </>
  );
}
