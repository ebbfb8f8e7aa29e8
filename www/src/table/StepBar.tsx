import {
  ChartColumn,
  ChartScatter,
  CornerLeftUp,
  CornerRightDown,
  LayoutGrid,
  List,
  SquareDashed,
} from "lucide-preact";
import type { Shown } from "../state/chain";
import { hasGroups } from "../state/inventory";
import { pictureColumns } from "../state/media";
import { useStore } from "../state/store";
import { samePath } from "../text/names";
import { Button } from "../ui/controls";
import { Trail } from "./Trail";

const PANELS = [
  ["picture", "Picture", ChartScatter],
  ["column", "Statistics", ChartColumn],
  ["cell", "Value", SquareDashed],
] as const;

/** The steps applied, the ways on from these rows, and the panels. */
export function StepBar(shown: Shown) {
  const { display, setDisplay, markedSteps, addSteps } = useStore();
  const { table } = shown;
  const { levels } = table;
  const level = levels.findIndex((path) => samePath(path, table.path));
  const walk = (op: "items" | "children" | "parents") => () => addSteps(...markedSteps(), { op });
  const { panel, gallery } = display.value;

  return (
    <div class="step-bar">
      <Trail {...shown} hint="All rows. Click or drag across a distribution to narrow them." />
      <div class="walk">
        {hasGroups(table) && (
          <Button icon={List} look="quiet" title="A row for each item" onClick={walk("items")}>
            Items
          </Button>
        )}
        {level > 0 && (
          <Button icon={CornerRightDown} look="quiet" onClick={walk("children")}>
            Children
          </Button>
        )}
        {level >= 0 && level < levels.length - 1 && (
          <Button icon={CornerLeftUp} look="quiet" onClick={walk("parents")}>
            Parents
          </Button>
        )}
      </div>
      <div class="segments">
        {pictureColumns(table).length > 0 && (
          <Button
            icon={LayoutGrid}
            look="quiet"
            aria-pressed={Boolean(gallery)}
            onClick={() => setDisplay({ gallery: gallery ? undefined : {} })}
          >
            Gallery
          </Button>
        )}
        {PANELS.map(([name, title, icon]) => (
          <Button
            key={name}
            icon={icon}
            look="quiet"
            aria-pressed={panel === name}
            onClick={() => setDisplay({ panel: panel === name ? undefined : name })}
          >
            {title}
          </Button>
        ))}
      </div>
    </div>
  );
}
