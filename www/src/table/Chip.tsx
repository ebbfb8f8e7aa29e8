import type { Step, Table } from "deckle";
import { X } from "lucide-preact";
import { describeStep } from "../state/step-words";
import { useStore } from "../state/store";
import { Popover } from "../ui/Popover";
import { isEditable, StepEditor } from "./StepEditor";

/** A fix may list 100,000 rows, which would take seconds to lay out. */
const LONGEST = 1000;

export const ChipText = ({ verb, argument }: { verb: string; argument: string }) => (
  <>
    <span class="verb">{verb}</span> {argument && <span class="mono clip">{argument}</span>}
  </>
);

export const RemoveChip = ({ label, onClick }: { label: string; onClick(): void }) => (
  <button type="button" class="chip-remove" aria-label={label} onClick={onClick}>
    <X size={12} aria-hidden />
  </button>
);

/** The step at position `at`, which was applied to `table`. The later steps follow any change. */
export function Chip({ step, at, table }: { step: Step; at: number; table?: Table }) {
  const { changeSteps } = useStore();
  const [verb, whole] = describeStep(step);
  const argument = whole.length > LONGEST ? `${whole.slice(0, LONGEST)}…` : whole;
  const text = <ChipText verb={verb} argument={argument} />;
  const replace = (...others: Step[]) =>
    changeSteps((steps) => steps.toSpliced(at, 1, ...others), { isMeant: true });
  return (
    <li class="chip">
      {table && isEditable(step) ? (
        <Popover class="chip-text" label={`Edit step ${at + 1}: ${verb} ${argument}`} text={text}>
          {(close) => (
            <StepEditor
              key={step}
              step={step}
              table={table}
              onApply={async (edited) => {
                if (await replace(edited)) close();
              }}
            />
          )}
        </Popover>
      ) : (
        <span class="chip-text" title={argument}>
          <span>{text}</span>
        </span>
      )}
      <RemoveChip label={`Remove step ${at + 1}`} onClick={() => replace()} />
    </li>
  );
}
