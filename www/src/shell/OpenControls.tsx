import { FolderOpen } from "lucide-preact";
import { useState } from "preact/hooks";
import { openFiles, openLinked } from "../state/address";
import { remoteSource } from "../state/sources";
import { Button, onSubmit } from "../ui/controls";

export function FileButton({ text, look }: { text: string; look: "primary" | "quiet" }) {
  return (
    <label class={`button ${look}`} title={text}>
      <FolderOpen size={15} aria-hidden />
      <span>{text}</span>
      <input
        type="file"
        class="unseen"
        multiple
        onChange={({ currentTarget: input }) => {
          openFiles(input.files ?? []);
          // Or choosing the same file again would go unnoticed.
          input.value = "";
        }}
      />
    </label>
  );
}

export function UrlForm({ onOpen }: { onOpen?(): void }) {
  const [text, setText] = useState("");
  const submit = () => {
    void openLinked(remoteSource(new URL(text)));
    onOpen?.();
  };
  return (
    <form class="url-form" onSubmit={onSubmit(submit)}>
      <input
        type="url"
        required
        aria-label="File URL"
        placeholder="https://example.org/cells.h5ad"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Button type="submit">Fetch</Button>
    </form>
  );
}
