import type { Column } from "deckle";
import { Thumbnail } from "../media/Thumbnail";
import type { Thumbnails } from "../media/thumbnails";
import { isPictures, mediaOf } from "../state/media";

const LONGEST_TEXT = 240;

interface Props {
  column: Column;
  /** What `readPreviews` gave. */
  text: string;
  /** For a picture: where it is read from, and the side of its box. */
  thumbnails: Thumbnails;
  row: number;
  side: number;
}

/** A value outside a grid: its picture, or the start of its text. */
export function Preview({ column, text, ...picture }: Props) {
  const media = mediaOf(column);
  if (isPictures(media)) return <Thumbnail media={media} {...picture} />;
  const start = text.slice(0, LONGEST_TEXT).replace(/\r\n?|\n/g, "↵");
  return <span class="preview">{text.length > LONGEST_TEXT ? `${start}…` : start || '""'}</span>;
}
