import type { TextOptions } from "deckle";
import { openSource, refused } from "../state/session";
import type { Source } from "../state/sources";
import { Button, NumberField, onSubmit, Select, TextField } from "../ui/controls";
import { closeDialog, Dialog, openDialog } from "../ui/Dialog";
import { useFields } from "../ui/useFields";

const TEXT_NAME = /\.(csv|tsv|tab|txt|dat|psv|jsonl?|ndjson)(\.gz)?$/i;
const DETECT = ["", "Detect"] as const;
const SEPARATORS = [
  DETECT,
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  ["|", "Bar"],
  [" ", "Space"],
] as const;
const HEADERS = [DETECT, ["true", "Yes"], ["false", "None"], ["line", "On a given line"]] as const;
const DECIMALS = [DETECT, [".", "Point: 1.5"], [",", "Comma: 1,5"]] as const;
const ENCODINGS = ["utf-8", "windows-1252", "utf-16le", "utf-16be"];

export function TextOptionsDialog({
  source,
  text: initial,
}: {
  source: Source;
  text?: TextOptions;
}) {
  const [text, change] = useFields<TextOptions>(initial ?? {});
  const { header } = text;
  const reopen = async () => (await openSource(source, { text })) && closeDialog();

  return (
    <Dialog title={`Read ${source.name}`}>
      <form onSubmit={onSubmit(reopen)}>
        <div class="fields">
          <Select
            label="Separator"
            value={text.separator ?? ""}
            options={SEPARATORS}
            onChange={(separator) => change({ separator: separator || undefined })}
          />
          <Select
            label="Header"
            value={typeof header === "number" ? "line" : `${header ?? ""}`}
            options={HEADERS}
            onChange={(choice) => change({ header: { true: true, false: false, line: 0 }[choice] })}
          />
          {typeof header === "number" && (
            <NumberField
              label="Line, from 0"
              value={header}
              onChange={(line) => change({ header: line })}
            />
          )}
          <Select
            label="Decimal mark"
            value={text.decimal ?? ""}
            options={DECIMALS}
            onChange={(mark) =>
              change({ decimal: mark === "." || mark === "," ? mark : undefined })
            }
          />
          <TextField
            label="Encoding"
            placeholder="utf-8"
            list="encodings"
            value={text.encoding ?? ""}
            onChange={(encoding) => change({ encoding: encoding.trim() || undefined })}
          />
          <datalist id="encodings">
            {ENCODINGS.map((encoding) => (
              <option key={encoding} value={encoding} />
            ))}
          </datalist>
        </div>
        <div class="actions">
          <Button type="submit" look="primary">
            Read again
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** Offers other options for a text file that would not open. */
export function TextRemedy() {
  const source = refused.value;
  if (!source || !TEXT_NAME.test(source.name)) return null;
  return (
    <Button onClick={() => openDialog(<TextOptionsDialog source={source} />)}>Text options</Button>
  );
}
