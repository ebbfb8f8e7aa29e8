/** The files at hand, and what is remembered of each while another is open. */
import { signal } from "@preact/signals";
import { type Origin, type Source, urlOf } from "./sources";
import type { SavedState } from "./view";

export type Files = ReturnType<typeof createFiles>;

export function createFiles() {
  const sources = signal<readonly Source[]>([]);
  /** How each file was left. */
  const leftAs = new WeakMap<Source, SavedState>();
  const forms = new WeakMap<Source, Map<string, object>>();

  /** Lists a file. Only a URL can be known again: two local files may be alike in all but bytes. */
  function addSource(origin: Origin): Source {
    const url = urlOf(origin);
    const known = sources.value.find((other) => other === origin || (url && urlOf(other) === url));
    if (known) return known;
    const namesakes = sources.value.filter(({ name }) => name === origin.name);
    const source = { ...origin, copy: 1 + Math.max(0, ...namesakes.map(({ copy }) => copy)) };
    sources.value = [...sources.value, source];
    return source;
  }

  function unlistSource(...unwanted: Source[]): void {
    sources.value = sources.value.filter((other) => !unwanted.includes(other));
  }

  /** The fields of each form as they were last set for a file, by the form's name. */
  function formsOf(source: Source): Map<string, object> {
    const fields = forms.get(source) ?? new Map<string, object>();
    forms.set(source, fields);
    return fields;
  }

  return { sources, leftAs, addSource, unlistSource, formsOf };
}
