import { type CallOptions, type DeckleFile, type Entry, type Plain, toList } from "deckle";
import { DeclareDialog } from "../dialogs/DeclareDialog";
import { inventoryOf } from "../state/inventory";
import { useStore } from "../state/store";
import { plural } from "../text/format";
import { formatPath } from "../text/names";
import { formatValue } from "../text/values";
import { Button } from "../ui/controls";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";

const FOLDED_FROM = 80;
const LONGEST_TEXT = 20_000;

function Text({ text }: { text: string }) {
  if (text.length < FOLDED_FROM) return text;
  return (
    <details>
      <summary>{plural(text.length, "character")}</summary>
      {text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text}
    </details>
  );
}

/** A separator or an empty text is hard to see without quotes. */
const isMark = (value: Plain) => typeof value === "string" && value.length <= 1;

async function readFacts(file: DeckleFile, entry: Entry, call: CallOptions) {
  const { path, dtype, shape, kind, zone, members } = entry;
  const facts: [string, string][] = [];
  if (kind === "error") return facts;
  if (dtype) facts.push(["dtype", dtype]);
  if (zone) facts.push(["zone", zone]);
  if (members) {
    facts.push(["enum", members.map(({ name, value }) => `${name} (${value})`).join(", ")]);
  }
  if (shape) facts.push(["shape", `(${shape.join(", ")})`]);
  if (dtype && shape?.length === 0) {
    facts.push([
      "value",
      formatValue(toList(await file.read(path, null, call)), { dtype, zone, members }),
    ]);
  }
  const attributes = Object.entries(await file.attributes(path, call));
  const forms = new Map((await file.attributeForms(path, call)).map((form) => [form.name, form]));
  return [
    ...facts,
    ...attributes.map(
      ([name, value]) => [name, formatValue(value, forms.get(name), isMark(value))] as const,
    ),
  ];
}

/** A node's type, attributes and, if it is a scalar, value. */
export function NodeDetails({ file, entry }: { file: DeckleFile; entry: Entry }) {
  const { openDialog, show } = useStore();
  const facts = useAsync((call) => readFacts(file, entry, call), [file, entry]);
  return (
    <section class="node-details" aria-label="Attributes" tabIndex={0}>
      <h2 class="mono">{formatPath(entry.path)}</h2>
      {entry.error && <p class="failed">{entry.error}</p>}
      <Await result={facts}>
        {(list) =>
          list.length ? (
            <dl class="facts">
              {list.map(([name, text], k) => (
                <div key={k}>
                  <dt>{name}</dt>
                  <dd>
                    <Text text={text} />
                  </dd>
                </div>
              ))}
            </dl>
          ) : (
            !entry.error && <p class="muted">No attributes</p>
          )
        }
      </Await>
      {entry.kind === "group" && (
        <div class="row tight">
          <Button title="A row for each array below" onClick={() => show(inventoryOf(entry.path))}>
            Inventory
          </Button>
          <Button onClick={() => openDialog(<DeclareDialog file={file} path={entry.path} />)}>
            Declare a layout
          </Button>
        </div>
      )}
    </section>
  );
}
