import { useState } from "preact/hooks";
import type { Source } from "../state/sources";
import { type Store, useStore } from "../state/store";
import { Button, onSubmit } from "../ui/controls";
import { Dialog } from "../ui/Dialog";

/** The dataset that the Hub has just refused, if a token may open it. */
export function wantingToken({ refused, notice, placeOnHub }: Store): Source | null {
  const source = refused.value;
  const mayHelp = /\btoken\b|HTTP 40[13]/.test(notice.value?.message ?? "");
  return source && placeOnHub(source) && mayHelp ? source : null;
}

export function TokenDialog({ source }: { source: Source }) {
  const { hubOf, setToken, openLinked, notice } = useStore();
  const [token, setText] = useState("");
  const dismiss = () => {
    notice.value = null;
  };
  function submit(): void {
    setToken(source, token.trim());
    void openLinked(source);
  }
  return (
    <Dialog title="This dataset may need a token" onDismiss={dismiss}>
      <form onSubmit={onSubmit(submit)}>
        <p>
          A token that may only read is enough. It is sent to{" "}
          <strong>{new URL(hubOf(source)).host}</strong> alone, and is forgotten when you leave or
          reload this page.
        </p>
        <label class="field">
          Access token
          <input
            type="password"
            autocomplete="off"
            placeholder="hf_…"
            value={token}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <div class="actions">
          <Button onClick={dismiss}>Cancel</Button>
          <Button type="submit" look="primary">
            Try again
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
