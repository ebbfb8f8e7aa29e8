import { useState } from "preact/hooks";

/** The fields of a form, and a way to change some of them. */
export function useFields<T extends object>(initial: T) {
  const [fields, setFields] = useState(initial);
  return [fields, (part: Partial<T>) => setFields((old) => ({ ...old, ...part }))] as const;
}
