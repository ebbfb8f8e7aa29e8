/** Which columns hold pictures or sounds. */
import type { Column, Form, Meaning, Table } from "deckle";

export interface Media {
  column: Column;
  meaning: Meaning;
  /** Set if each cell has several, as it does after grouping. */
  isList: boolean;
}

const isMedia = (form?: Form) => form?.meaning?.kind === "image" || form?.meaning?.kind === "audio";

export function mediaOf(column: Column): Media | undefined {
  const form = [column, column.items].find(isMedia);
  return form?.meaning && { column, meaning: form.meaning, isList: form !== column };
}

export const isPictures = (media?: Media): media is Media => media?.meaning.kind === "image";

export const pictureColumns = ({ columns }: Table) => columns.map(mediaOf).filter(isPictures);
