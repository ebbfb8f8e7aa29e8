import type { Step, StepData, Table } from "deckle";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { withEdit } from "../state/changes";
import type { Lane } from "../state/lanes";
import type { Run } from "../state/rows";
import { useStore } from "../state/store";
import { messageOf } from "../state/tasks";
import { formatCount } from "../text/format";
import { Button, onSubmit } from "../ui/controls";
import { useAsync } from "../ui/useAsync";
import { isNested, parseCell, readOffers } from "./values";

const MOST_OFFERS = 100;

function hintOf(lane: Lane): string | undefined {
  const { dtype, zone } = lane.band.column;
  if (isNested(lane)) return "JSON, such as [1, 2].";
  if (dtype === "str") return "Shift+Enter starts a new line.";
  if (dtype.startsWith("timedelta")) return "Such as 90 min, or 2 days 01:30:00.";
  if (!dtype.startsWith("datetime")) return undefined;
  return `Such as 2024-03-01 12:30${zone ? `, which is in ${zone} unless it has an offset` : ""}.`;
}

function Offers({ texts, onPick }: { texts: readonly string[]; onPick(text: string): void }) {
  if (!texts.length) return null;
  return (
    <fieldset class="menu offers" aria-label="Known values">
      {texts.slice(0, MOST_OFFERS).map((text) => (
        <button key={text} type="button" title={`Set ${text}`} onClick={() => onPick(text)}>
          <span class="clip">{text || '""'}</span>
        </button>
      ))}
      {texts.length > MOST_OFFERS && (
        <p class="muted">Type to find the other {formatCount(texts.length - MOST_OFFERS)}.</p>
      )}
    </fieldset>
  );
}

interface Props {
  table: Table;
  lane: Lane;
  /** The positions to set. */
  rows: readonly Run[];
  /** The one cell's text, or `null` if it is missing. */
  present?: string | null;
}

/** Sets a lane in some rows. After a refusal, the form stays as it is. */
export function ValueForm({ table, lane, rows, present }: Props) {
  const store = useStore();
  const { changeSteps, closeDialog, notice } = store;
  const hintId = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  const [typed, setTyped] = useState<string>();
  const offers = useAsync((call) => readOffers(store, table, lane, call), [table, lane.name]);
  useLayoutEffect(() => box.current?.select(), []);

  async function set(value: StepData): Promise<void> {
    const edit = (steps: readonly Step[]) => withEdit(steps, rows, lane.name, value);
    if (await changeSteps(edit, { isMeant: true })) closeDialog();
  }

  function submit(text: string | null): void {
    try {
      if (text === present) closeDialog();
      else void set(text === null ? null : parseCell(text, lane));
    } catch (error) {
      notice.value = { tone: "error", message: messageOf(error) };
    }
  }

  function apply(): void {
    // A text box gives every line break as a bare line feed.
    const text = present?.includes("\r\n") ? typed?.replaceAll("\n", "\r\n") : typed;
    if (text !== undefined) submit(text);
    else if (present !== undefined) closeDialog();
    else notice.value = { tone: "error", message: "Type a value, or pick one." };
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    apply();
  }

  const query = typed?.trim().toLowerCase() ?? "";
  const hint = hintOf(lane);
  return (
    <form class="value-form" onSubmit={onSubmit(apply)}>
      <label class="field">
        <span class="clip">
          Value <span aria-hidden>· {lane.detail}</span>
        </span>
        <textarea
          ref={box}
          autofocus
          class="mono"
          rows={isNested(lane) || (present?.length ?? 0) > 36 || present?.includes("\n") ? 4 : 1}
          aria-label="Value"
          aria-describedby={hint && hintId}
          aria-invalid={notice.value?.tone === "error"}
          placeholder={present === null ? "missing" : undefined}
          autocapitalize="off"
          spellcheck={false}
          value={typed ?? present ?? ""}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </label>
      {hint && (
        <p id={hintId} class="hint">
          {hint}
        </p>
      )}
      <div class="actions">
        <Button onClick={() => submit(null)}>Set missing</Button>
        <Button type="submit" look="primary">
          Apply
        </Button>
      </div>
      {offers.error && <p class="failed">{offers.error}</p>}
      <Offers
        texts={offers.value?.filter((text) => text.toLowerCase().includes(query)) ?? []}
        onPick={submit}
      />
    </form>
  );
}
