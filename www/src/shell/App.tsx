import { Question } from "../dialogs/Question";
import { TextRemedy } from "../dialogs/TextOptionsDialog";
import { TokenDialog, wantingToken } from "../dialogs/TokenDialog";
import { Sidebar } from "../sidebar/Sidebar";
import { useStore } from "../state/store";
import { FirstRowsView } from "../table/FirstRowsView";
import { Workspace } from "../table/Workspace";
import { Messages } from "../ui/Messages";
import { Pane } from "../ui/Pane";
import { Landing } from "./Landing";
import { LinkPrompt } from "./LinkPrompt";
import { onShortcut } from "./shortcuts";
import { TopBar } from "./TopBar";
import { useDrop } from "./useDrop";

/** The dialog that matters most just now, or else the messages. */
function Foreground() {
  const store = useStore();
  const [locked, link] = [wantingToken(store), store.waitingLink.value];
  if (locked) return <TokenDialog source={locked} />;
  if (link?.url && !link.isDeclined) return <LinkPrompt link={link} url={link.url} />;
  return store.dialog.value ?? <Messages remedy={<TextRemedy />} />;
}

export function App() {
  const store = useStore();
  const { root, ownsPage, isDark, textScale, opened, setInUse } = store;
  const { isOver, handlers } = useDrop();
  const current = opened.value;
  const peeked = store.peeked.value;
  const isCovered = peeked?.isReplaced === false;
  // A host page has a main part of its own.
  const Main = ownsPage.value ? "main" : "div";
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the events of all its controls
    <div
      ref={root}
      class={`app ${isOver ? "dropping" : ""}`}
      style={{ "--scale": textScale.value }}
      data-theme={isDark.value ? "dark" : "light"}
      onKeyDown={(event) => onShortcut(store, event)}
      onFocusIn={() => setInUse(true)}
      {...handlers}
    >
      <TopBar opening={isCovered ? peeked.source : undefined} />
      {current ? (
        <div class="body" key={current.file} inert={isCovered}>
          <Sidebar file={current.file} />
          <Main class="workspace">
            <Pane>
              <Workspace file={current.file} />
            </Pane>
          </Main>
        </div>
      ) : (
        <Main class="landing" inert={isCovered}>
          <Landing />
        </Main>
      )}
      {peeked && <FirstRowsView key={peeked.table} {...peeked} />}
      <Foreground />
      <Question />
    </div>
  );
}
