import { GitCompareArrows, ScanSearch, Table2 } from "lucide-preact";
import { useStore } from "../state/store";
import { Button } from "../ui/controls";

const TABS = [
  [undefined, "Table", Table2],
  ["audit", "Audit", ScanSearch],
  ["compare", "Compare", GitCompareArrows],
] as const;

/** What fills the workspace. */
export function Tabs() {
  const { shown, display, marked, setDisplay } = useStore();
  if (!shown.value) return null;
  return (
    <div class="tabs">
      {TABS.map(([tab, title, icon]) => (
        <Button
          key={title}
          icon={icon}
          look="quiet"
          aria-pressed={display.value.tab === tab}
          onClick={() => {
            // A download would otherwise hold marked rows that are no longer in sight.
            if (tab) marked.value = [];
            setDisplay({ tab });
          }}
        >
          {title}
        </Button>
      ))}
    </div>
  );
}
