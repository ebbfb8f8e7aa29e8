import { formats } from "deckle";
import { Link, Moon, PanelLeft, Settings2, Sun, X } from "lucide-preact";
import { TextOptionsDialog } from "../dialogs/TextOptionsDialog";
import { mayClose, Unexported } from "../editing/Unexported";
import type { Opened } from "../state/screen";
import { type Source, titleOf } from "../state/sources";
import { useStore } from "../state/store";
import { formatBytes } from "../text/format";
import { Button } from "../ui/controls";
import { Popover } from "../ui/Popover";
import { Logo } from "./Logo";
import { FileButton, UrlForm } from "./OpenControls";
import { Search } from "./Search";
import { Tabs } from "./Tabs";

function FileName({ source, file }: Opened) {
  const store = useStore();
  const { openDialog, sources, openLinked, unlistSource } = store;
  const all = sources.value;
  const size = source.input instanceof File ? ` · ${formatBytes(source.input.size)}` : "";

  async function remove(): Promise<void> {
    const next = all.find((other) => other !== source);
    if (next && (await mayClose(store, source)) && (await openLinked(next))) unlistSource(source);
  }

  return (
    <div class="file-name">
      {all.length > 1 ? (
        <select
          aria-label="Current file"
          value={all.indexOf(source)}
          onChange={({ currentTarget: list }) => {
            const chosen = all[list.selectedIndex];
            list.selectedIndex = all.indexOf(source);
            if (chosen) void openLinked(chosen);
          }}
        >
          {all.map((other, k) => (
            <option key={k} value={k}>
              {titleOf(other)}
            </option>
          ))}
        </select>
      ) : (
        <strong class="clip">{source.name}</strong>
      )}
      {all.length > 1 && <Button icon={X} label={`Close ${titleOf(source)}`} onClick={remove} />}
      <span class="muted roomy">{formats[file.format].title + size}</span>
      {formats[file.format].isText && (
        <Button
          icon={Settings2}
          label="Text options"
          onClick={() => openDialog(<TextOptionsDialog source={source} />)}
        />
      )}
    </div>
  );
}

/** `opening` is the file whose first rows cover the open one. */
export function TopBar({ opening }: { opening?: Source }) {
  const { ownsPage, isDark, sidebarToggled, opened, closeFile } = useStore();
  const current = opening ? null : opened.value;
  return (
    <header class="top-bar">
      {(current || opening) && (
        <Button
          icon={PanelLeft}
          label="Toggle the sidebar"
          onClick={() => {
            sidebarToggled.value = !sidebarToggled.value;
          }}
        />
      )}
      <button
        type="button"
        class="brand"
        aria-label="deckle: back to the start"
        onClick={() => closeFile()}
      >
        <Logo />
        <span class={current || opening ? "roomy" : undefined}>deckle</span>
      </button>
      {opening && (
        <div class="file-name">
          <strong class="clip">{titleOf(opening)}</strong>
        </div>
      )}
      {current && <FileName {...current} />}
      {current && <Tabs />}
      <Unexported />
      <span class="spacer" />
      {current && (
        <>
          <Search key={current.file} file={current.file} />
          <FileButton text="Open file" look="quiet" />
          <FileButton text="Open folder" look="quiet" picksFolder />
          <Popover icon={Link} label="Open from the web">
            {(close) => <UrlForm onOpen={close} />}
          </Popover>
        </>
      )}
      {ownsPage.value && (
        <Button
          icon={isDark.value ? Sun : Moon}
          label={isDark.value ? "Light theme" : "Dark theme"}
          onClick={() => {
            isDark.value = !isDark.value;
          }}
        />
      )}
    </header>
  );
}
