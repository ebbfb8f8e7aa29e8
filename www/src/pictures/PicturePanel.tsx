import type { DeckleFile, Table } from "deckle";
import { Maximize2, Minimize2 } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { useId, useState } from "preact/hooks";
import type { Lane } from "../state/lanes";
import { useStore } from "../state/store";
import { formatPath } from "../text/names";
import { Button, Select } from "../ui/controls";
import { Messages } from "../ui/Messages";
import { Await, Pane } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";
import { usePictureSettings } from "../ui/useSettings";
import { choiceKey, choicesFor, type PictureChoice, type PictureProps } from "./choices";
import { type Settings, settingsSchema } from "./settings";

/** Each picture, with its libraries, is fetched when it is first shown. */
const LOADERS: Record<
  PictureChoice["kind"],
  () => Promise<{ Picture: FunctionComponent<PictureProps> }>
> = {
  scene: () => import("./scatter/Scatter"),
  scatter: () => import("./scatter/Scatter"),
  image: () => import("./arrays/Images"),
  keypoints: () => import("./figures/Figures"),
  heatmap: () => import("./arrays/Heatmap"),
  line: () => import("./line/Line"),
  episode: () => import("./line/Episode"),
  graph: () => import("./graph/Graph"),
  aggregate: () => import("./aggregate/Aggregate"),
  coco: () => import("./coco/Annotated"),
};

interface PanelProps {
  file: DeckleFile;
  table: Table;
  lane?: Lane;
}

function Loaded({ name, ...props }: PanelProps & PictureChoice & { name: string }) {
  const { setDisplay } = useStore();
  const [settings, change] = usePictureSettings(name, settingsSchema);
  const module = useAsync(LOADERS[props.kind], [props.kind]);

  function onSettings(part: Settings): void {
    change(part);
    // A picture that was only the default would give way to another when the cursor moves.
    setDisplay({ picture: choiceKey(props) });
  }
  return (
    <Await result={module}>
      {({ Picture }) => <Picture {...props} settings={settings} onSettings={onSettings} />}
    </Await>
  );
}

/** What a picture's settings are kept under. A scene is the same at every level. */
const nameOf = (choice: PictureChoice, { path, layout }: Table) =>
  choice.kind === "scene" ? choice.kind : `${choiceKey(choice)} ${layout} ${formatPath(path)}`;

export function PicturePanel({ file, table, lane }: PanelProps) {
  const { display, setDisplay } = useStore();
  const id = useId();
  const [isLarge, setLarge] = useState(false);
  const choices = choicesFor(table, lane);
  const choice = choices.find((other) => choiceKey(other) === display.value.picture) ?? choices[0];
  if (!choice) {
    return (
      <div class="placeholder">
        <p>Put the cursor in a column of numbers to draw it.</p>
      </div>
    );
  }
  const name = nameOf(choice, table);
  // As a popover it can fill the window from inside any host, and it keeps its state in doing so.
  return (
    <div
      id={id}
      class="picture"
      popover="auto"
      onToggle={({ newState }) => setLarge(newState === "open")}
    >
      <div class="picture-head inline-fields">
        <Select
          label="Show"
          value={choiceKey(choice)}
          options={choices.map((other) => [choiceKey(other), other.title])}
          onChange={(picture) => setDisplay({ picture })}
        />
        <Button
          icon={isLarge ? Minimize2 : Maximize2}
          label={isLarge ? "Shrink the picture" : "Enlarge the picture"}
          popovertarget={id}
        />
      </div>
      <Pane key={name}>
        {table.length > 0 || choice.kind === "scatter" || choice.kind === "scene" ? (
          <Loaded name={name} file={file} table={table} lane={lane} {...choice} />
        ) : (
          <div class="placeholder">
            <p>There are no rows to draw.</p>
          </div>
        )}
      </Pane>
      {isLarge && <Messages />}
    </div>
  );
}
