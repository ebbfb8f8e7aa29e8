import type { Table } from "deckle";
import { useMemo } from "preact/hooks";
import { RelabelDialog } from "../editing/RelabelDialog";
import { useEdited } from "../editing/useEdited";
import { Gallery } from "../grid/Gallery";
import { FEW_COMPONENTS, keyLanes, looksLikeLabel } from "../state/labels";
import { Lanes } from "../state/lanes";
import { isPictures, type Media, mediaOf } from "../state/media";
import { useStore } from "../state/store";
import type { Display } from "../state/view";
import { Choice } from "../ui/controls";

interface Props {
  table: Table;
  lanes: Lanes;
  pictures: readonly Media[];
}

/** The gallery, under the choice of its pictures and captions. */
export function GalleryView({ table, lanes, pictures }: Props) {
  const { display, setDisplay, marked, cursor, markRow, openDialog } = useStore();
  const isEdited = useEdited();
  const chosen = display.value.gallery;
  // A hidden column can be a caption too.
  const { captions, likeliest } = useMemo(() => {
    const all = new Lanes(table);
    const bands = all.bands.filter(({ column, media }) => !isPictures(media ?? mediaOf(column)));
    return {
      captions: bands.flatMap((band) => all.of(band, FEW_COMPONENTS)),
      likeliest: keyLanes(table).find(looksLikeLabel)?.name,
    };
  }, [table]);
  const media = pictures.find(({ column }) => column.name === chosen?.column) ?? pictures[0];
  const caption = captions.find(({ name }) => name === (chosen?.caption ?? likeliest));
  const change = (part: Display["gallery"]) => setDisplay({ gallery: { ...chosen, ...part } });
  if (!media) return null;

  function relabel(): void {
    if (!marked.value.length) markRow(cursor.value.row);
    openDialog(<RelabelDialog table={table} />);
  }

  return (
    <>
      <div class="plane-bar">
        {pictures.length > 1 && (
          <Choice
            label="Pictures"
            value={media.column.name}
            options={pictures.map(({ column }) => [column.name, column.name])}
            onChange={(column) => change({ column })}
          />
        )}
        <Choice
          label="Caption"
          value={caption?.name ?? ""}
          options={[["", "None"], ...captions.map(({ name, title }) => [name, title] as const)]}
          onChange={(name) => change({ caption: name })}
        />
      </div>
      <Gallery
        table={table}
        lanes={lanes}
        media={media}
        caption={caption}
        onEdit={relabel}
        isEdited={isEdited}
      />
    </>
  );
}
