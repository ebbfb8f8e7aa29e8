import type { Column } from "deckle";
import { useMemo } from "preact/hooks";
import { useStore } from "../../state/store";
import { Choice } from "../../ui/controls";
import { Await } from "../../ui/Pane";
import { useAsync } from "../../ui/useAsync";
import type { PictureProps } from "../choices";
import { Chart } from "../line/Chart";
import { Bars } from "./Bars";
import { type Groups, isOrdered, partsOf, readGroups, toLines } from "./groups";

interface DrawingProps {
  groups: Groups;
  isLine: boolean;
  /** Absent while the groups are those of an earlier table. */
  onPick?(row: number): void;
}

function Drawing({ groups, isLine, onPick }: DrawingProps) {
  const [key] = groups.keys;
  const along = useMemo(() => isLine && key && toLines(groups, key), [groups, isLine]);
  if (!along) return <Bars groups={groups} onPick={onPick} />;
  const pick = (position: number) => onPick?.(along.rowAt.get(position) ?? 0);
  return <Chart drawn={along.lines} isCurrent={Boolean(onPick)} tools={null} onPick={pick} />;
}

const canBeLine = ([only, ...more]: Column[]) =>
  only !== undefined && !more.length && isOrdered(only);

/** One figure of an aggregate: a line along a key that has an order, and otherwise bars. */
export function Picture({ table, settings, onSettings }: PictureProps) {
  const { markRow } = useStore();
  const { keys, figures } = partsOf(table);
  const figure = figures.find(({ name }) => name === settings.figure) ?? figures.at(-1);
  const result = useAsync(
    async (call) => figure && readGroups(table, keys, figure, call),
    [table, figure?.name],
  );
  if (!figure) {
    return (
      <div class="placeholder">
        <p>None of these figures is one number for each group.</p>
      </div>
    );
  }
  return (
    <>
      <div class="picture-controls inline-fields">
        <Choice
          label="Figure"
          value={figure.name}
          options={figures.map(({ name }) => [name, name])}
          onChange={(name) => onSettings({ figure: name })}
        />
        {canBeLine(keys) && (
          <Choice
            label="As"
            value={Boolean(settings.asBars)}
            options={[
              [false, "a line"],
              [true, "bars"],
            ]}
            onChange={(asBars) => onSettings({ asBars })}
          />
        )}
      </div>
      <Await result={result} keep>
        {(groups) =>
          groups && (
            <Drawing
              groups={groups}
              isLine={!settings.asBars && canBeLine(groups.keys.map(({ column }) => column))}
              onPick={result.pending ? undefined : markRow}
            />
          )
        }
      </Await>
    </>
  );
}
