import { formats } from "deckle";
import { reread } from "../state/reread";
import { type Source, usualText } from "../state/sources";
import { useStore } from "../state/store";
import { isJsonSuffix, isTextSuffix, suffixOf } from "../text/suffixes";
import { Button, onSubmit } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAsync } from "../ui/useAsync";
import { useFields } from "../ui/useFields";
import { DialectFields, DtypeFields, JsonFields, ValueFields } from "./TextFields";

export function TextOptionsDialog({ source }: { source: Source }) {
  const store = useStore();
  const { closeDialog, opened, openSource } = store;
  const current = opened.value?.source === source ? opened.value : undefined;
  const [text, change] = useFields(current?.text ?? usualText(source));
  const { value: entries = [] } = useAsync(
    async (call) => current?.file.list(current.file.tables[0]?.path ?? "/", call),
    [current],
  );
  const isJson = current
    ? !formats[current.file.format].isDelimited
    : isJsonSuffix(suffixOf(source.name));
  const apply = async () =>
    (await (current ? reread(store, text) : openSource(source, { text }))) && closeDialog();

  return (
    <Dialog title={`Read ${source.name}`}>
      <form onSubmit={onSubmit(apply)}>
        {isJson ? (
          <JsonFields text={text} change={change} />
        ) : (
          <DialectFields text={text} change={change} />
        )}
        <ValueFields text={text} change={change} />
        <DtypeFields text={text} change={change} columns={entries.map(({ name }) => name)} />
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
  const { openDialog, refused } = useStore();
  const source = refused.value;
  if (!source || !isTextSuffix(suffixOf(source.name))) return null;
  const offer = () => openDialog(<TextOptionsDialog source={source} />, { keepsError: true });
  return <Button onClick={offer}>Text options</Button>;
}
