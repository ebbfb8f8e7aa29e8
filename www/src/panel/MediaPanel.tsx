import type { CallOptions, Table } from "deckle";
import { describeStored } from "../media/describe";
import { PictureCanvas } from "../media/PictureCanvas";
import { Player } from "../media/Player";
import { decodePicture } from "../media/picture";
import { ASSUMED_RATE, decodeSound, samplesOf } from "../media/sound";
import { readStored, type Stored } from "../media/stored";
import type { Media } from "../state/media";
import { borrowRow } from "../state/tables";
import { messageOf } from "../state/tasks";
import { formatCount } from "../text/format";
import { isRecord } from "../text/values";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";

/** More pixels than any screen has across. */
const LONGEST_SIDE = 4096;

/** A cell that cannot be decoded is no failure of the panel: it says why, under its heading. */
async function decode(value: Stored, { meaning }: Media, { signal }: CallOptions) {
  try {
    if (value === null) return {};
    if (meaning.kind === "audio") return { sound: await decodeSound(value) };
    return { picture: await decodePicture(value, meaning, { longestSide: LONGEST_SIDE, signal }) };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}

function remarksOn(value: Stored, { meaning, isList }: Media): string[] {
  if (value === null) return [];
  const samples = meaning.kind === "audio" && samplesOf(value);
  const guess = `The cell gives no rate, so it is played at ${formatCount(ASSUMED_RATE)} Hz.`;
  return [
    isRecord(value) && typeof value.path === "string" ? value.path : "",
    samples && !samples.rate ? guess : "",
    isList ? "This is the first of its list. Open the row for all." : "",
  ].filter(Boolean);
}

/** The picture or the sound under the cursor. */
export function MediaPanel({ table, media, row }: { table: Table; media: Media; row: number }) {
  const result = useAsync(
    (call) =>
      borrowRow(table, row, call, async (one, number) => {
        const value = await readStored(one, media, call);
        const decoded = await decode(value, media, call);
        const text = describeStored(value, media.meaning, decoded.picture?.original);
        const remarks = decoded.refusal ? [] : [text, ...remarksOn(value, media)];
        return { title: media.column.name, number, remarks, ...decoded };
      }),
    [table, media.column, row],
  );
  return (
    <div class="panel-body">
      <Await result={result} keep>
        {({ title, number, picture, sound, refusal, remarks }) => (
          <>
            <h2>
              {title} <span class="muted">row {number}</span>
            </h2>
            {picture && <PictureCanvas picture={picture} label={`${title} of row ${number}`} />}
            {sound && <Player key={sound} sound={sound} />}
            {refusal && <p class="failed">{refusal}</p>}
            {remarks.map((remark, k) => (
              <p key={k} class="muted">
                {remark}
              </p>
            ))}
          </>
        )}
      </Await>
    </div>
  );
}
