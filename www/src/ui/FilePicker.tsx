import { FileUp, FolderOpen } from "lucide-preact";

export interface PickerProps {
  text: string;
  look: "primary" | "plain" | "quiet";
  picksFolder?: boolean;
}

export function FilePicker({
  text,
  look,
  picksFolder,
  onPick,
}: PickerProps & { onPick(files: File[]): void }) {
  const Icon = picksFolder ? FolderOpen : FileUp;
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
          onPick([...(input.files ?? [])]);
          // Or choosing the same file again would go unnoticed.
          input.value = "";
        }}
      />
    </label>
  );
}
