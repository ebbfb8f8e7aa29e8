import { range } from "d3-array";
import { Choice } from "../../ui/controls";
import { CursorRow } from "../CursorRow";
import type { PictureProps } from "../choices";
import { Chart } from "./Chart";
import { readChannels } from "./lines";

/** More lines than this could not be told apart, nor listed under the pointer. */
const CHANNELS_AT_ONCE = 18;

/** The channels of one ragged column, over the steps of the cursor's row. */
export function Picture({ table, column, settings, onSettings }: PictureProps) {
  const width = column.items?.shape[1] ?? 1;
  const firsts = range(0, width, CHANNELS_AT_ONCE);
  const first = firsts.find((own) => own === settings.firstChannel) ?? 0;
  const stopOf = (start: number) => Math.min(width, start + CHANNELS_AT_ONCE);
  const channels = range(first, stopOf(first));
  return (
    <>
      {firsts.length > 1 && (
        <div class="picture-controls inline-fields">
          <Choice
            label="Channels"
            value={first}
            options={firsts.map((start) => [start, `${start} to ${stopOf(start) - 1}`])}
            onChange={(firstChannel) => onSettings({ firstChannel })}
          />
        </div>
      )}
      <CursorRow
        table={table}
        read={(one, number, call) => readChannels(one, number, column, channels, call)}
        inputs={[first]}
      >
        {(drawn, props) => <Chart drawn={drawn} {...props} />}
      </CursorRow>
    </>
  );
}
