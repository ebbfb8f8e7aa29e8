import { ArrowLeftRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { useStore } from "../state/store";
import { keepDuring } from "../state/tables";
import { formatList } from "../text/format";
import { ColumnTicks } from "../ui/ColumnTicks";
import { Button } from "../ui/controls";
import { Await } from "../ui/Pane";
import { Popover } from "../ui/Popover";
import { useAsync } from "../ui/useAsync";
import { useRemembered } from "../ui/useSettings";
import { Differences } from "./Differences";
import { likelyKey, type Side, sharedColumns } from "./sides";

interface Props {
  here: Side;
  there: Side;
  isRemote: boolean;
  onKeep(op: "within" | "without", columns?: readonly string[]): void;
}

/** The choice of a key, and what differs between two tables under it. */
export function Comparison({ here, there, isRemote, onKeep }: Props) {
  const { scansUnasked } = useStore();
  const [settings, change] = useRemembered<{ key?: string[]; isSwapped?: boolean }>("diff", {});
  const [isStarted, setStarted] = useState(!isRemote && scansUnasked(here.table));
  const shared = sharedColumns(here.table, there.table);
  const names = shared.map(({ name }) => name);
  // The key may have been chosen for other tables.
  const chosen = settings.key?.every((name) => names.includes(name)) ? settings.key : undefined;
  const key = chosen ?? likelyKey(shared);
  const [from, to] = settings.isSwapped ? [there, here] : [here, there];

  const result = useAsync(
    async (call) => {
      if (!isStarted) return undefined;
      const diff = await from.table.diff(to.table, { key: key.length ? key : undefined, ...call });
      for (const rows of [diff.added, diff.removed, diff.changed, diff.before])
        keepDuring(call, rows);
      return diff;
    },
    [from.table, to.table, JSON.stringify(key), isStarted],
  );

  const sharesAll = [here, there].every(({ table }) => table.columns.length === names.length);
  const matched = key.length ? key : sharesAll ? undefined : names;
  let advice = "Without a key, a changed row counts as removed and added.";
  if (key.length) advice = chosen ? "" : "Suggested by its name.";
  return (
    <>
      <div class="inspection-head">
        <Popover class="button select" text={`Key: ${formatList(key, 3) || "none"}`}>
          {() => (
            <ColumnTicks
              legend="Rows are matched by"
              columns={shared}
              value={key}
              onChange={(key) => change({ key })}
            />
          )}
        </Popover>
        <span class="muted">{advice}</span>
        <span class="spacer" />
        <span>
          From <strong>{from.name}</strong> to <strong>{to.name}</strong>
        </span>
        <Button
          icon={ArrowLeftRight}
          look="quiet"
          onClick={() => change({ isSwapped: !settings.isSwapped })}
        >
          Swap
        </Button>
      </div>
      {!isStarted && (
        <div class="placeholder">
          <p>A comparison reads every row of both tables{isRemote && ", and so downloads them"}.</p>
          <Button look="primary" onClick={() => setStarted(true)}>
            Start comparing
          </Button>
        </div>
      )}
      <Await result={result}>
        {(diff) => diff && <Differences key={diff} diff={diff} from={from} to={to} keys={key} />}
      </Await>
      {names.length > 0 && (
        <div class="inspection-head keeping">
          <Button onClick={() => onKeep("within", matched)}>
            Keep the rows also in {there.name}
          </Button>
          <Button onClick={() => onKeep("without", matched)}>
            Keep the rows not in {there.name}
          </Button>
          <span class="muted">
            Adds a step to {here.name} that matches rows by{" "}
            {formatList(key, 3) || "all shared columns"}.
          </span>
        </div>
      )}
    </>
  );
}
