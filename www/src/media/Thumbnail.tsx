import { ImageOff } from "lucide-preact";
import type { Media } from "../state/media";
import { formatCount } from "../text/format";
import { useAsync } from "../ui/useAsync";
import { PictureCanvas } from "./PictureCanvas";
import type { Thumbnails } from "./thumbnails";

interface Props {
  thumbnails: Thumbnails;
  media: Media;
  row: number;
  /** The side of its box, in CSS pixels. */
  side: number;
}

/** A cell's picture, with a few words on it or on why there is none. */
export function Thumbnail({ thumbnails, media, row, side }: Props) {
  const { value, error, pending, retry } = useAsync(
    ({ signal }) => thumbnails.load(media, row, Math.ceil(side * devicePixelRatio), signal),
    [thumbnails, media.column, row, side],
  );
  const { picture, text = error, count } = value ?? {};
  return (
    <span class="thumbnail" style={{ "--side": `${side}px` }} title={text} aria-busy={pending}>
      <span class="thumbnail-box">
        {picture && <PictureCanvas picture={picture} label="Picture" />}
        {error && (
          <button type="button" tabIndex={-1} aria-label="Read the picture again" onClick={retry}>
            <ImageOff size={16} aria-hidden />
          </button>
        )}
      </span>
      {count !== undefined && (
        <span class="size" data-opens>
          {formatCount(count)}
        </span>
      )}
      <span class={`words ${error ? "failed" : "muted"}`}>{text}</span>
    </span>
  );
}
