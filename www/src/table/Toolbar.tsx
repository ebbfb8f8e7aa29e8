import type { Table } from "deckle";
import {
  Code,
  Columns3,
  Dices,
  Funnel,
  Group,
  ListOrdered,
  type LucideIcon,
  Sigma,
  Split,
} from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { DuplicatesButton } from "../audit/DuplicatesButton";
import { AggregateDialog } from "../dialogs/AggregateDialog";
import { PythonDialog } from "../dialogs/PythonDialog";
import { SampleDialog } from "../dialogs/SampleDialog";
import { SplitDialog } from "../dialogs/SplitDialog";
import { EditMenu } from "../editing/EditMenu";
import { hasGroups } from "../state/inventory";
import { keyLanes } from "../state/labels";
import type { Lanes } from "../state/lanes";
import { typedRows, withTypedRows } from "../state/steps";
import { useStore } from "../state/store";
import type { Step } from "../state/view";
import { isNumber } from "../text/dtypes";
import { Button, onSubmit } from "../ui/controls";
import { Popover } from "../ui/Popover";
import { ColumnPicker } from "./ColumnPicker";
import { DownloadButton } from "./DownloadButton";

interface BoxProps {
  icon: LucideIcon;
  label: string;
  example: string;
  /** The text that stands for the view on show. */
  applied: string;
  onEnter(text: string): Promise<boolean>;
  clears?: boolean;
}

function EntryBox({ icon: Icon, label, example, applied, onEnter, clears }: BoxProps) {
  const [text, setText] = useState(applied);
  useLayoutEffect(() => setText(applied), [applied]);
  async function submit(): Promise<void> {
    if ((await onEnter(text)) && clears) setText((now) => (now === text ? "" : now));
  }
  return (
    <form class="with-icon" onSubmit={onSubmit(submit)}>
      <Icon size={14} aria-hidden />
      <input
        type="text"
        aria-label={label}
        placeholder={`${label}: ${example}`}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </form>
  );
}

function exampleFilter(table: Table, lanes: Lanes | null): string {
  if (hasGroups(table)) return "size > 100";
  const band = lanes?.bands.find(({ column }) => isNumber(column.dtype));
  return `${band ? lanes?.lane(band, 0).expression : "x"} > 0`;
}

function GroupMenu({ table, close }: { table: Table; close(): void }) {
  const { addSteps } = useStore();
  const keys = keyLanes(table);
  return (
    <div class="menu">
      {!keys.length && <p class="muted">No column has one value for each row.</p>}
      {keys.map(({ name, title, detail }) => (
        <button
          key={name}
          type="button"
          onClick={() => {
            close();
            void addSteps({ op: "groupBy", column: name });
          }}
        >
          <span class="clip">{title}</span> <span class="muted">{detail}</span>
        </button>
      ))}
    </div>
  );
}

export function Toolbar({ table, steps }: { table: Table; steps: readonly Step[] }) {
  const { openDialog, lanes, changeSteps, addFilter } = useStore();
  return (
    <div class="toolbar">
      <div class="entry-boxes">
        <EntryBox
          icon={ListOrdered}
          label="Select rows"
          example="3, 17, 10:50:2"
          applied={typedRows(steps)}
          onEnter={(text) => changeSteps((all) => withTypedRows(all, text))}
        />
        <EntryBox
          icon={Funnel}
          label="Filter"
          example={exampleFilter(table, lanes.value)}
          applied=""
          clears
          onEnter={async (text) => Boolean(text.trim()) && addFilter(text.trim())}
        />
      </div>
      <div class="tools">
        <Popover icon={Columns3} text="Columns" look="quiet">
          {(close) => <ColumnPicker table={table} close={close} />}
        </Popover>
        <Popover icon={Group} text="Group by" look="quiet">
          {(close) => <GroupMenu table={table} close={close} />}
        </Popover>
        <DuplicatesButton table={table} />
        <Button
          icon={Sigma}
          look="quiet"
          onClick={() => openDialog(<AggregateDialog table={table} />)}
        >
          Aggregate
        </Button>
        <EditMenu table={table} />
        <Button icon={Split} look="quiet" onClick={() => openDialog(<SplitDialog />)}>
          Split
        </Button>
        <Button icon={Dices} look="quiet" onClick={() => openDialog(<SampleDialog />)}>
          Sample
        </Button>
        <Button icon={Code} look="quiet" onClick={() => openDialog(<PythonDialog />)}>
          Copy as Python
        </Button>
        <DownloadButton table={table} />
      </div>
    </div>
  );
}
