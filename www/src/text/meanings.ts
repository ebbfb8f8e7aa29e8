import type { Meaning } from "deckle";

export const MEANING_TITLES = {
  class: "Classes",
  image: "Pictures",
  audio: "Sounds",
  chat: "Conversations",
} satisfies Record<Meaning["kind"], string>;

const MOST_NAMED = 5;

/** A meaning in a few words, such as `classes cat, dog` or `pictures of 28×28`. */
export function describeMeaning(meaning: Meaning | undefined): string {
  if (!meaning) return "plain values";
  const title = MEANING_TITLES[meaning.kind].toLowerCase();
  if (meaning.kind === "image" && meaning.shape) return `${title} of ${meaning.shape.join("×")}`;
  if (meaning.kind !== "class") return title;
  const names = meaning.names.filter(Boolean);
  return `${title} ${names.slice(0, MOST_NAMED).join(", ")}${names.length > MOST_NAMED ? ", …" : ""}`;
}
