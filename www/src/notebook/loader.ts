/**
 * The widget's module. It is part of each widget's state, which a notebook may save, so it is
 * small: the viewer and the wasm come from the kernel, once for the whole page.
 */
import { Channel, type Model } from "./channel";

type Viewer = typeof import("./main");

/** Names the viewer and the wasm that were built with this. The build puts it here. */
declare const BUILD: string;

/** Each widget has its own copy of this module, so what they share is kept on the page. */
const shared = globalThis as typeof globalThis & {
  deckleViewers?: Record<string, Promise<Viewer> | undefined>;
};

function gunzip(bytes: BlobPart | undefined, type: string): Response {
  const stream = new Blob([bytes ?? ""]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "content-type": type } });
}

async function fetchViewer(channel: Channel): Promise<Viewer> {
  const [script, wasm] = (await channel.ask({ op: "load" })).buffers;
  const url = URL.createObjectURL(await gunzip(script, "text/javascript").blob());
  const viewer: Viewer = await import(/* @vite-ignore */ url).finally(() =>
    URL.revokeObjectURL(url),
  );
  const core = await WebAssembly.compileStreaming(gunzip(wasm, "application/wasm"));
  await viewer.ready({ wasm: { core } });
  return viewer;
}

/** A fetch that is under way serves its own kernel alone, since that one may be busy for hours. */
async function loadViewer(channel: Channel, kernel: string): Promise<Viewer> {
  shared.deckleViewers ??= {};
  const known = shared.deckleViewers;
  const earlier = known[BUILD] ?? known[kernel];
  known[kernel] = earlier?.catch(() => fetchViewer(channel)) ?? fetchViewer(channel);
  const viewer = await known[kernel];
  known[BUILD] = Promise.resolve(viewer);
  return viewer;
}

/** Gives the line below the viewer, where trouble with the kernel comes before any other text. */
function addCaption(parent: HTMLElement, channel: Channel, signal: AbortSignal) {
  const line = parent.appendChild(document.createElement("div"));
  line.role = "status";
  line.style.cssText = "padding: 4px 0; font-size: 12px; white-space: pre-wrap";
  let usual = "";
  const draw = () => {
    line.textContent = channel.trouble ?? usual;
    line.style.fontWeight = channel.trouble ? "bold" : "";
  };
  channel.addEventListener("trouble", draw, { signal });
  return (text: string) => {
    usual = text;
    draw();
  };
}

export default () => {
  let channel: Channel;
  return {
    initialize({ model }: { model: Model }) {
      channel = new Channel(model);
      return () => channel.close();
    },
    render({ model, el: parent }: { model: Model; el: HTMLElement }) {
      const life = new AbortController();
      const { signal } = life;
      const frame = parent.appendChild(document.createElement("div"));
      const resize = () => frame.style.setProperty("height", `${model.get("height")}px`);
      resize();
      model.on("change:height", resize);

      const say = addCaption(parent, channel, signal);
      say("Loading deckle…");
      loadViewer(channel, `${model.get("_kernel")}`)
        .then((viewer) => viewer.show(frame, { channel, say, signal }))
        .catch((error) => say(`deckle could not be loaded. ${error}`));
      return () => life.abort();
    },
  };
};
