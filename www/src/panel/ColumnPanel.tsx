import type { Table } from "deckle";
import { ArrowDown, ArrowUp, Group } from "lucide-preact";
import type { Lane } from "../state/lanes";
import { withSort } from "../state/steps";
import { useStore } from "../state/store";
import { ClassCounts, countsClasses } from "../stats/ClassCounts";
import { Figures } from "../stats/Figures";
import { formatType } from "../text/dtypes";
import { Button } from "../ui/controls";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";
import { MeaningButton } from "./MeaningButton";

function Statistics({ table, lane }: { table: Table; lane: Lane }) {
  const { statsOf } = useStore();
  const stats = useAsync((call) => statsOf(table, lane.name, call), [table, lane.name]);
  return <Await result={stats}>{(value) => <Figures stats={value} lane={lane} />}</Await>;
}

export function ColumnPanel({ table, lane }: { table: Table; lane: Lane }) {
  const { changeSteps, addSteps } = useStore();
  const { plane, media } = lane.band;
  const column = media?.column ?? lane.band.column;
  const sort = (descending: boolean) => () =>
    changeSteps((steps) => withSort(steps, lane.name, descending));

  return (
    <div class="panel-body">
      {countsClasses(table, lane.band) && <ClassCounts table={table} band={lane.band} />}
      <h2>
        {lane.title}{" "}
        <span class="muted">
          {plane && `in ${column.name}, `}
          {formatType(column)}
        </span>
      </h2>
      <div class="row tight">
        {column.dtype !== "object" && !media && (
          <>
            <Button icon={ArrowUp} onClick={sort(false)}>
              Ascending
            </Button>
            <Button icon={ArrowDown} onClick={sort(true)}>
              Descending
            </Button>
            <Button icon={Group} onClick={() => addSteps({ op: "groupBy", column: lane.name })}>
              Group
            </Button>
          </>
        )}
        {!lane.band.isSize && <MeaningButton column={column} />}
      </div>
      {!media && <Statistics table={table} lane={lane} />}
    </div>
  );
}
