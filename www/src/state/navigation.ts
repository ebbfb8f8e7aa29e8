/** Goes to other views of the open file. */
import type { CallOptions } from "deckle";
import { buildChain, type Shown } from "./chain";
import type { Edited } from "./edited";
import type { Others } from "./others";
import { firstDisplay, type Presenter, type Route, sameColumns } from "./presenter";
import type { Questions } from "./questions";
import { moveNotice, revise } from "./revision";
import type { Screen } from "./screen";
import type { Tasks } from "./tasks";
import { type UnderWay, verbOf } from "./under-way";
import type { Step, View } from "./view";

export function createNavigation(
  parts: Edited & Questions & Tasks & Screen & Others & Presenter,
  underWay: UnderWay,
) {
  const { notice, runTask, opened, shown, display, present } = parts;

  async function show(view: View, route: Route = {}): Promise<boolean> {
    const current = opened.value;
    if (!current) return false;
    underWay.navigating?.abort();
    const work = new AbortController();
    underWay.navigating = work;
    const old = shown.value;
    const apply = parts.withOthers({ ...current, view }, route.apply);
    const reach = async (call: CallOptions) => {
      const build = (steps: Step[], from: Shown | null) =>
        buildChain(current.file, { ...view, steps }, from, call, apply);
      if (old && route.isRevision) return revise(parts, old, view.steps, build, call, work);
      return { shown: await build(view.steps, old), moved: [], lost: [] };
    };
    const reached = await runTask(verbOf(view), reach, work);
    if (!reached || opened.value !== current) return false;

    const next = reached.shown;
    notice.value = moveNotice(reached);
    if (old?.table === next.table && !route.place) return true;
    const keepsColumns = !old || sameColumns(old, next);
    const { hidden, planes } = keepsColumns
      ? display.value
      : (route.place?.display ?? firstDisplay(current.source, next));
    const isMeant = route.isMeant || reached.lost.length > 0;
    present(current, next, { ...route, isMeant }, { ...display.value, hidden, planes });
    return true;
  }

  async function changeSteps(
    change: (steps: readonly Step[]) => Step[],
    route: Pick<Route, "isMeant"> = {},
  ): Promise<boolean> {
    const view = shown.value?.view;
    return view
      ? show({ ...view, steps: change(view.steps) }, { ...route, isRevision: true })
      : false;
  }

  const addSteps = (...added: Step[]) => changeSteps((steps) => [...steps, ...added]);

  const addFilter = (expression: string) => addSteps({ op: "filter", expression });

  return { show, changeSteps, addSteps, addFilter };
}
