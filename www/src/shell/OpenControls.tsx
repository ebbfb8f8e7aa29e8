import { FileUp, FolderOpen } from "lucide-preact";
import { useState } from "preact/hooks";
import { toAddress } from "../state/hub";
import { originOf } from "../state/sources";
import { useStore } from "../state/store";
import { Button, onSubmit } from "../ui/controls";

interface PickerProps {
  text: string;
  look: "primary" | "plain" | "quiet";
  picksFolder?: boolean;
}

export function FileButton({ text, look, picksFolder }: PickerProps) {
  const { openFiles, notice } = useStore();
  const Icon = picksFolder ? FolderOpen : FileUp;
  function open(files: File[]): void {
    if (!picksFolder) void openFiles(files);
    else if (files.length) void openFiles([], [files]);
    else notice.value = { tone: "error", message: "That folder has no files." };
  }
  return (
    <label class={`button ${look}`} title={text}>
      <Icon size={15} aria-hidden />
      <span>{text}</span>
      <input
        type="file"
        class="unseen"
        multiple
        {...(picksFolder && { webkitdirectory: true })}
        onChange={({ currentTarget: input }) => {
          open([...(input.files ?? [])]);
          // Or choosing the same file again would go unnoticed.
          input.value = "";
        }}
      />
    </label>
  );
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
