import type { CallOptions, Table } from "deckle";
import { useMemo } from "preact/hooks";
import { useStore } from "../../state/store";
import { borrowRow } from "../../state/tables";
import { Checkbox, Select } from "../../ui/controls";
import { Await } from "../../ui/Pane";
import { useAsync } from "../../ui/useAsync";
import type { PictureProps } from "../choices";
import { RowButtons } from "../RowButtons";
import { Drawing } from "./Drawing";
import type { Graph } from "./graph";
import { type Placed, readPlaced } from "./placing";
import { byType, isPositions, readTint, sourcesOf, usualSource } from "./tints";

/** `colour` is a source's title, "" for none, or `undefined` for the usual one. */
async function readColours(
  one: Table,
  graph: Graph,
  colour: string | undefined,
  call: CallOptions,
) {
  if (graph.types.length > 1) return byType(graph);
  const sources = sourcesOf(graph);
  const source = sources.find(({ title }) => title === colour) ?? usualSource(sources);
  return source && colour !== "" ? readTint(one, source, call) : undefined;
}

function Controls({
  graph,
  tinted = "",
  settings: { usesPositions = true },
  onSettings,
}: PictureProps & { graph?: Graph; tinted?: string }) {
  const titles = graph ? sourcesOf(graph).map(({ title }) => title) : [];
  return (
    <div class="picture-controls inline-fields">
      {titles.length > 0 && (
        <Select
          label="Colour"
          value={tinted}
          options={[["", "nothing"], ...titles]}
          onChange={(colour) => onSettings({ colour })}
        />
      )}
      {(!usesPositions || graph?.nodeColumns.some(isPositions)) && (
        <Checkbox
          label="Place by pos"
          value={usesPositions}
          onChange={(usesPositions) => onSettings({ usesPositions })}
        />
      )}
    </div>
  );
}

export function Picture(picture: PictureProps) {
  const { table, column, settings } = picture;
  const { row } = useStore().cursor.value;
  const { colour, usesPositions = true } = settings;
  // Placing can be slow, so a change of colour does not repeat it.
  const kept = useMemo((): { placed?: Placed | string } => ({}), [table, row, usesPositions]);
  const result = useAsync(
    (call) =>
      borrowRow(table, row, call, async (one, number) => {
        kept.placed ??= await readPlaced(one, { column, number, usesPositions }, call);
        const { placed } = kept;
        if (typeof placed === "string") return { refusal: placed };
        return { placed, tint: await readColours(one, placed.graph, colour, call) };
      }),
    [kept, colour],
  );
  const tools = <RowButtons rows={table.length} />;
  return (
    <>
      <Controls
        {...picture}
        graph={result.latest?.placed?.graph}
        tinted={result.latest?.tint?.title}
      />
      <Await result={result} keep>
        {({ placed, tint, refusal }) =>
          placed ? (
            <Drawing placed={placed} tint={tint} isCurrent={!result.pending} tools={tools} />
          ) : (
            <div class="placeholder">
              <p>{refusal}</p>
              <div class="picture-tools">{tools}</div>
            </div>
          )
        }
      </Await>
    </>
  );
}
