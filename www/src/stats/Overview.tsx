import type { Table } from "deckle";
import { useState } from "preact/hooks";
import type { Lane } from "../state/lanes";
import { useStore } from "../state/store";
import { ProgressBar } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";
import { barsOf } from "./bars";
import { Histogram } from "./Histogram";

const MOST_VALUES = 32;

interface Props {
  table: Table;
  lane: Lane;
}

function Scanned({ table, lane }: Props) {
  const { statsInTurn } = useStore();
  const stats = useAsync((call) => statsInTurn(table, lane.name, call), [table, lane.name]);
  if (stats.pending) {
    return (
      <button
        type="button"
        class="overview delayed"
        tabIndex={-1}
        title="Cancel"
        onClick={stats.cancel}
      >
        <ProgressBar
          label={`Scanning ${lane.title}`}
          progress={stats.progress ?? { done: 0, total: 1 }}
        />
      </button>
    );
  }
  const data = stats.value && barsOf(stats.value, lane, MOST_VALUES);
  if (data) return <Histogram title={lane.title} data={data} />;
  return (
    <button type="button" class="overview" tabIndex={-1} title={stats.error} onClick={stats.retry}>
      {stats.value?.count === 0 ? "no values" : "no distribution"}
    </button>
  );
}

/** The small distribution in a lane's header. */
export function Overview({ table, lane }: Props) {
  const { scansUnasked } = useStore();
  const [asked, setAsked] = useState<Table>();
  if (lane.band.media) return null;
  const isCheap = scansUnasked(table) && !lane.band.isCostly;
  if (isCheap || asked === table) return <Scanned table={table} lane={lane} />;
  return (
    <button type="button" class="overview link" tabIndex={-1} onClick={() => setAsked(table)}>
      Scan
    </button>
  );
}
