/** The turns of a conversation, under either convention for their fields. */
import type { Plain } from "deckle";
import { formatValue, isRecord } from "./values";

export interface Turn {
  speaker: string;
  text: string;
  /** Its other fields that have a value, such as `tool_calls`. */
  others: [string, string][];
}

/** Content may be a list of parts. One with nothing but text is that text. */
function textOf(content: Plain): string {
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  if (!isRecord(content)) return content === null ? "" : formatValue(content);
  const { type, text, ...rest } = content;
  const isText = typeof text === "string" && Object.values(rest).every((own) => own === null);
  return isText ? text : formatValue(content);
}

export function turnOf(value: Plain): Turn {
  if (!isRecord(value)) return { speaker: "", text: formatValue(value), others: [] };
  const speaker = "role" in value ? "role" : "from";
  const content = "content" in value ? "content" : "value";
  const others = Object.entries(value)
    .filter(([name, field]) => name !== speaker && name !== content && field !== null)
    .map(([name, field]): [string, string] => [name, formatValue(field)]);
  return { speaker: textOf(value[speaker] ?? null), text: textOf(value[content] ?? null), others };
}

/** The first turn that is not the system's, since that one is often the same in every row. */
export function summarizeTurns(values: readonly Plain[]): string {
  const turns = values.map(turnOf);
  const turn = turns.find(({ speaker }) => speaker !== "system") ?? turns[0];
  if (!turn?.speaker && !turn?.text) return formatValue([...values]);
  return `${turn.speaker}: ${turn.text}`;
}
