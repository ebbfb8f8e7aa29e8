import type { CallOptions, Input, Table, TextOptions } from "deckle";
import { Copy, Download } from "lucide-preact";
import type { FileToLoad } from "../python/load/load";
import { HEAD_BYTES, NoScript, pythonSnippet, type Snippet } from "../python/snippet";
import { isFolder } from "../state/folders";
import { USUAL_HUB } from "../state/hub";
import type { Opened } from "../state/screen";
import { isFileList, isManyFiles } from "../state/sources";
import { type Store, useStore } from "../state/store";
import { borrow } from "../state/tables";
import { formatAll } from "../text/format";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Await } from "../ui/Pane";
import { Prose } from "../ui/Prose";
import { useAsync } from "../ui/useAsync";

/** A file's first bytes. */
async function readHead(input: Input, { signal }: CallOptions): Promise<Uint8Array> {
  if (input instanceof URL || typeof input === "string") {
    const headers = { Range: `bytes=0-${HEAD_BYTES - 1}` };
    // A server may ignore the range, so the rest is not waited for.
    const reader = (await fetch(input, { headers, signal })).body?.getReader();
    const first = await reader?.read();
    await reader?.cancel();
    return first?.value?.subarray(0, HEAD_BYTES) ?? new Uint8Array();
  }
  if ("read" in input) return input.read(0, Math.min(HEAD_BYTES, input.size));
  const blob = input instanceof Blob ? input : new Blob([input as BlobPart]);
  return new Uint8Array(await blob.slice(0, HEAD_BYTES).arrayBuffer());
}

const ARCHIVE = /\.(zip|tar|tgz|gz|zst)$/i;

async function fileToLoad(store: Store, opened: Opened, call: CallOptions): Promise<FileToLoad> {
  const { source, file, text } = opened;
  const { name, input } = source;
  const [place, endpoint] = [store.placeOnHub(source), store.hubOf(source)];
  const hub = place && { ...place, endpoint: endpoint === USUAL_HUB ? undefined : endpoint };
  const toLoad = { file, name, text, hub, head: new Uint8Array() };
  if (!(await isFolder(opened, call))) {
    return hub ? toLoad : { ...toLoad, head: await readHead(input, call) };
  }
  const folder = {
    root: isFileList(input) ? "" : name,
    isArchived: !isManyFiles(source) && (!source.remote || ARCHIVE.test(name)),
    reopen: (options: TextOptions, call: CallOptions) => store.openOrigin(source, options, call),
  };
  return { ...toLoad, folder };
}

/** The snippet for the marked rows or for all those shown, or the reason that there is none. */
async function describeSelection(store: Store, call: CallOptions) {
  const { opened, shown, markedSteps } = store;
  if (!opened.value || !shown.value) throw new Error("No table is open.");
  const { view, chain, base, table } = shown.value;
  const toLoad = {
    ...(await fileToLoad(store, opened.value, call)),
    declaration: view.declaration,
  };
  const [picking] = markedSteps();
  const describe = (...last: Table[]) =>
    pythonSnippet(toLoad, [base, ...chain.slice(1), ...last], call);
  try {
    return await (picking ? borrow(table.apply([picking], call), describe) : describe());
  } catch (error) {
    if (error instanceof NoScript) return error;
    throw error;
  }
}

function Code({ code, companions, remarks }: Snippet) {
  const { copyText, saveBlob } = useStore();
  const names = formatAll(companions.map(({ name }) => name));
  return (
    <>
      {companions.length > 0 && (
        <p>Some row numbers or values are too many to paste. Save {names} beside the script.</p>
      )}
      {remarks.map((remark) => (
        <p key={remark}>{remark}</p>
      ))}
      <pre class="code" tabIndex={0}>
        {code}
      </pre>
      <div class="actions">
        {companions.map(({ name, text }) => (
          <Button key={name} icon={Download} onClick={() => saveBlob(new Blob([text]), name)}>
            Save {name}
          </Button>
        ))}
        <Button icon={Copy} look="primary" onClick={() => copyText(code, "the snippet")}>
          Copy
        </Button>
      </div>
    </>
  );
}

export function PythonDialog() {
  const store = useStore();
  const result = useAsync((call) => describeSelection(store, call), []);
  return (
    <Dialog title="These rows in Python">
      <Await result={result}>
        {(snippet) =>
          snippet instanceof NoScript ? (
            <p role="alert">
              No script would be sure to load these rows. <Prose text={snippet.message} /> Download
              the rows, and load that file instead.
            </p>
          ) : (
            <Code {...snippet} />
          )
        }
      </Await>
    </Dialog>
  );
}
