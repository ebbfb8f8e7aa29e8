import { formats } from "deckle";
import {
  Boxes,
  FolderTree,
  Images,
  MessageSquareText,
  MountainSnow,
  PersonStanding,
  Rows3,
  ScanSearch,
  Waves,
  Waypoints,
} from "lucide-preact";
import { EXAMPLES, exampleSource } from "../state/examples";
import { othersOf } from "../state/links";
import { useStore } from "../state/store";
import { Button } from "../ui/controls";
import { FileList } from "./FileList";
import { FileButton, UrlForm } from "./OpenControls";

const ICONS = {
  "scene.h5": Boxes,
  "groups.h5": Rows3,
  "people.npz": PersonStanding,
  "wave.pt": Waves,
  "reviews.csv": MessageSquareText,
  "shapes.npz": Images,
  weather: FolderTree,
  "landscapes.parquet": MountainSnow,
  "molecules.pt": Waypoints,
  leaky: ScanSearch,
};

const TITLES = Object.values(formats)
  .filter((format) => format !== formats.folder)
  .map(({ title }) => title);

function DropZone() {
  const { sources, waitingLink } = useStore();
  const link = waitingLink.value;
  const askAgain = () => {
    waitingLink.value = link && { ...link, isDeclined: false };
  };
  return (
    <section class="drop-zone" aria-label="Open a file">
      <p class="drop-title">
        {link && !link.url
          ? `Drop ${[link.name, ...othersOf(link)].join(" and ")} to restore this view`
          : "Drop a file or a folder here"}
      </p>
      <p class="muted">{TITLES.join(" · ")}</p>
      <div class="row">
        <FileButton text="Choose a file" look="primary" />
        <FileButton text="Choose a folder" look="plain" picksFolder />
        <span class="muted">or</span>
        <UrlForm />
      </div>
      {link?.url && (
        <div class="row">
          <Button onClick={askAgain}>Open this link's file</Button>
        </div>
      )}
      {sources.value.length > 0 && <FileList />}
    </section>
  );
}

function Examples() {
  const { openLinked } = useStore();
  return (
    <div class="examples">
      {Object.entries(EXAMPLES).map(([name, [title, about]]) => {
        const Icon = ICONS[name as keyof typeof EXAMPLES];
        return (
          <button key={name} type="button" onClick={() => openLinked(exampleSource(name))}>
            <Icon size={18} aria-hidden />
            <strong>{title}</strong>
            <span class="muted">{about}</span>
            <span class="muted mono">{name}</span>
          </button>
        );
      })}
    </div>
  );
}

/** What a viewer shows while no file is open. The examples are served with the page alone. */
export function Landing() {
  const { ownsPage } = useStore();
  if (!ownsPage.value) return <DropZone />;
  return (
    <div class="landing-column">
      <h1>See a dataset as its author meant it</h1>
      <p class="lead">
        Groups, items and labelled columns instead of arrays of offsets. Select, split and sample
        them, then save a subset that your Python loader opens. The file stays on this computer.
      </p>
      <DropZone />
      <h2 class="caption">Try a synthetic example</h2>
      <Examples />
    </div>
  );
}
