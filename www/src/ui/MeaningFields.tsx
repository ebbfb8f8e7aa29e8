import type { Meaning } from "deckle";
import { useState } from "preact/hooks";
import { MEANING_TITLES } from "../text/meanings";
import { Checkbox, Choice, TextField } from "./controls";

type Kind = Meaning["kind"];

const KINDS = [
  [undefined, "Plain values"],
  ...(Object.entries(MEANING_TITLES) as [Kind, string][]),
] as const;

interface Props<M> {
  meaning: M;
  onChange(meaning: Meaning | undefined): void;
}

/** A blank line is kept, since a name's line is its number. */
function ClassFields({ meaning, onChange }: Props<Meaning & { kind: "class" }>) {
  const [initial] = useState(meaning.names.join("\n"));
  return (
    <label class="field">
      Names from 0 upwards, one on each line
      <textarea
        rows={6}
        required
        spellcheck={false}
        defaultValue={initial}
        onInput={({ currentTarget }) =>
          onChange({ kind: "class", names: currentTarget.value.trimEnd().split("\n") })
        }
      />
    </label>
  );
}

function ImageFields({ meaning, onChange }: Props<Meaning & { kind: "image" }>) {
  const [text, setText] = useState(meaning.shape?.join(", ") ?? "");
  function change(typed: string, hasChannelsFirst: boolean): void {
    const shape = typed.match(/\d+/g)?.map(Number);
    const order = hasChannelsFirst && shape?.length === 3 ? "chw" : "hwc";
    setText(typed);
    onChange(shape ? { kind: "image", shape, order } : { kind: "image" });
  }
  return (
    <>
      <TextField
        label="Shape, if the numbers are flat"
        placeholder="28, 28"
        value={text}
        onChange={(typed) => change(typed, meaning.order === "chw")}
      />
      {meaning.shape?.length === 3 && (
        <Checkbox
          label="The channels come first"
          value={meaning.order === "chw"}
          onChange={(isFirst) => change(text, isFirst)}
        />
      )}
    </>
  );
}

/** The fields that say what a column's values stand for. */
export function MeaningFields({ meaning, onChange }: Props<Meaning | undefined>) {
  const choose = (kind: Kind | undefined) =>
    onChange(kind === "class" ? { kind, names: [] } : kind && { kind });
  return (
    <>
      <Choice label="Show as" value={meaning?.kind} options={KINDS} onChange={choose} />
      {meaning?.kind === "class" && <ClassFields meaning={meaning} onChange={onChange} />}
      {meaning?.kind === "image" && <ImageFields meaning={meaning} onChange={onChange} />}
    </>
  );
}
