import type { DeckleFile } from "deckle";
import { samePath } from "../text/names";
import type { Shown } from "./chain";

/** A file's notes, without the guess at a table that an inventory or a declared layout replaces. */
export function standingNotes({ notes }: DeckleFile, shown: Shown | null) {
  if (shown?.view.inventory) return notes.filter(({ code }) => code !== "guessed-table");
  if (shown?.base.layout !== "declared") return notes;
  return notes.filter(
    ({ code, path }) => code !== "guessed-table" || !samePath(path, shown.view.path),
  );
}
