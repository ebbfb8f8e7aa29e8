import { useState } from "preact/hooks";
import { toAddress } from "../state/hub";
import { originOf } from "../state/sources";
import { useStore } from "../state/store";
import { Button, onSubmit } from "../ui/controls";
import { FilePicker, type PickerProps } from "../ui/FilePicker";

export function FileButton(props: PickerProps) {
  const { openFiles, notice } = useStore();
  function open(files: File[]): void {
    if (!props.picksFolder) void openFiles(files);
    else if (files.length) void openFiles([], [files]);
    else notice.value = { tone: "error", message: "That folder has no files." };
  }
  return <FilePicker {...props} onPick={open} />;
}

export function UrlForm({ onOpen }: { onOpen?(): void }) {
  const { openLinked } = useStore();
  const [text, setText] = useState("");
  const submit = () => {
    void openLinked(originOf(toAddress(text)));
    onOpen?.();
  };
  return (
    <form class="url-form" onSubmit={onSubmit(submit)}>
      <input
        type="url"
        required
        aria-label="File URL"
        placeholder="https://… or hf://datasets/owner/name"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Button type="submit">Fetch</Button>
    </form>
  );
}
