import { AuditView } from "../audit/AuditView";
import { CompareView } from "../compare/CompareView";
import type { Shown } from "../state/chain";
import { useStore } from "../state/store";
import { plural } from "../text/format";
import { tableName } from "../text/names";
import { Pane } from "../ui/Pane";
import { DownloadButton } from "./DownloadButton";
import { Notes } from "./Notes";
import { Trail } from "./Trail";

/** An audit or a comparison, over the steps of the current table and its download. */
export function Inspection({ shown }: { shown: Shown }) {
  const { opened, display } = useStore();
  if (!opened.value) return null;
  const { tab } = display.value;
  return (
    <>
      <Pane key={tab}>
        {tab === "audit" ? (
          <AuditView opened={opened.value} view={shown.view} notes={<Notes />} />
        ) : (
          <CompareView opened={opened.value} shown={shown} notes={<Notes />} />
        )}
      </Pane>
      <section class="step-bar inspection-foot" aria-label="Current table">
        <strong class="clip">{tableName(shown.view.path) || opened.value.source.name}</strong>
        <Trail {...shown} hint={`${plural(shown.table.length, "row")}, with no steps`} />
        <DownloadButton table={shown.table} />
      </section>
    </>
  );
}
