/** One view of a notebook's widget: a viewer that reads from the kernel, and reports to it. */
import { ViewerElement } from "../element/ViewerElement";
import { embedViewer } from "./embed";
import { originOfGiven } from "./given";
import type { Given, News } from "./protocol";
import { type Host, keepInStep } from "./sync";

export { ready } from "deckle";

export async function show(frame: HTMLElement, host: Host): Promise<void> {
  const { channel, signal } = host;
  const { result: given } = await channel.ask<Given>({ op: "describe" });
  if (signal.aborted) return;

  const store = ViewerElement.storeOf(embedViewer(frame, signal));
  const hear = keepInStep(store, store.addSource(originOfGiven(given, channel)), host);
  channel.addEventListener("news", (event) => hear((event as CustomEvent<News>).detail), {
    signal,
  });
  hear((await channel.ask<News>({ op: "news" })).result);
}
