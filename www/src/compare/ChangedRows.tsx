import { range } from "d3-array";
import type { Column, Diff } from "deckle";
import { useMemo } from "preact/hooks";
import { Preview } from "../grid/Preview";
import { Thumbnails } from "../media/thumbnails";
import { formatCount, plural } from "../text/format";
import { usePages } from "../ui/Pager";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";
import { type ChangedColumn, readChanges } from "./changes";

const ROWS_ON_A_PAGE = 50;
const PICTURE_SIDE = 56;

interface Props {
  diff: Diff;
  keys: readonly string[];
  /** The one column whose changes are shown. */
  only?: string;
}

/** The rows that changed, with the old value struck out before the new one. */
export function ChangedRows({ diff, keys, only }: Props) {
  const among = only === undefined ? undefined : diff.cells[only];
  const { start, stop, pager } = usePages(
    (among ?? diff.changed).length,
    ROWS_ON_A_PAGE,
    "Pages of rows",
  );
  const result = useAsync(
    (call) => {
      const positions = among ? [...among.subarray(start, stop)] : range(start, stop);
      return readChanges(diff, positions, keys, only, call);
    },
    [diff, only, start],
  );
  const [old, now] = useMemo(
    () => [new Thumbnails(diff.before), new Thumbnails(diff.changed)] as const,
    [diff],
  );

  function contentOf({ before, after, cells }: ChangedColumn, k: number, row: number) {
    const cell = cells[k] ?? "";
    const value = (thumbnails: Thumbnails, column: Column, text: string) => (
      <Preview {...{ thumbnails, column, row, text }} side={PICTURE_SIDE} />
    );
    if (typeof cell === "string") return value(now, after, cell);
    return (
      <span class="change">
        {cell.place && <span class="mono muted">{cell.place} </span>}
        <del>{value(old, before, cell.before)}</del> → <ins>{value(now, after, cell.after)}</ins>
        {Boolean(cell.others) && (
          <span class="muted"> and {formatCount(cell.others ?? 0)} more</span>
        )}
      </span>
    );
  }

  return (
    <>
      <Await result={result}>
        {({ positions, numbers, columns, unshown }) => (
          <div class="detail-scroller" tabIndex={0}>
            <table class="changes" aria-label="Rows changed">
              <thead>
                <tr>
                  <th scope="col">row</th>
                  {columns.map(({ after: { name } }) => (
                    <th key={name} scope="col">
                      {name}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {positions.map((position, k) => (
                  <tr key={position}>
                    <th scope="row">{numbers[k]}</th>
                    {columns.map((column) => (
                      <td key={column.after.name}>{contentOf(column, k, position)}</td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
            {unshown > 0 && (
              <p class="muted">
                These rows also changed in {plural(unshown, "more column")}. Choose one in the list
                to see it.
              </p>
            )}
          </div>
        )}
      </Await>
      {pager}
    </>
  );
}
