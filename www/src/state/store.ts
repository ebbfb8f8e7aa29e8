/** All the state of one viewer. Nothing in the page is kept outside a store or a component. */
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { createAccess } from "./access";
import { createDrafts } from "./drafts";
import { createEdited } from "./edited";
import { createFiles } from "./files";
import { createPeeks } from "./first-rows";
import { createFixes } from "./fixes";
import { createHistory } from "./history";
import { createLinks } from "./links";
import { createOthers } from "./others";
import { createQuestions } from "./questions";
import { createScans } from "./scans";
import { createScreen } from "./screen";
import { createSession } from "./session";
import { createSurface } from "./surface";
import { createTasks } from "./tasks";

export function createStore() {
  const tasks = createTasks();
  const surface = createSurface(tasks);
  const files = createFiles();
  const history = createHistory();
  const screen = createScreen();
  const access = createAccess();
  const others = createOthers({ ...files, ...access });
  const editing = { ...createQuestions(), ...createEdited(), ...createDrafts(files) };
  const parts = {
    ...tasks,
    ...surface,
    ...files,
    ...history,
    ...screen,
    ...access,
    ...others,
    ...editing,
    ...createPeeks({ ...access, ...tasks }),
  };
  const session = createSession(parts);
  return {
    ...parts,
    ...session,
    ...createLinks({ ...parts, ...session }),
    ...createFixes({ ...parts, ...session }),
    ...createScans(parts),
  };
}

/** Its functions need no `this`, so take what you need: `const { cursor } = useStore()`. */
export type Store = ReturnType<typeof createStore>;

export const StoreContext = createContext<Store | null>(null);

export function useStore(): Store {
  const store = useContext(StoreContext);
  if (!store) throw new Error("This component must be inside a viewer.");
  return store;
}
