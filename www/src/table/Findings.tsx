import type { DeckleFile, Finding } from "deckle";
import { CircleCheck, CircleDashed, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { opened } from "../state/session";
import { whenIdle } from "../state/tasks";
import { plural } from "../text/format";
import { Button } from "../ui/controls";
import { ProgressBar } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";

type Depth = "none" | "structure" | "values";

function FindingList({ findings }: { findings: Finding[] }) {
  return (
    <ul class="findings" aria-label="Findings" tabIndex={0}>
      {findings.map(({ code, path, message }, k) => (
        <li key={k}>
          <TriangleAlert size={14} aria-hidden />
          <span>
            <span class="mono">{path}</span> {message} <span class="muted mono">{code}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}

/** A local file's structure is checked at once; values, and remote files, on request. */
export function Findings({ file }: { file: DeckleFile }) {
  const [depth, setDepth] = useState<Depth>(opened.value?.source.remote ? "none" : "structure");
  const check = useAsync(
    async (call) => {
      if (depth === "structure") await whenIdle();
      return depth === "none" ? null : file.check({ values: depth === "values", ...call });
    },
    [file, depth],
  );
  const findings = check.value;

  if (check.pending) {
    return (
      <span class="row delayed">
        <ProgressBar label="Checking" progress={check.progress} />
        <Button look="quiet" onClick={check.cancel}>
          Stop checking
        </Button>
      </span>
    );
  }
  if (!findings) {
    const start = () => (depth === "none" ? setDepth("structure") : check.retry());
    return (
      <>
        <span class="muted">{check.error}</span>
        <Button icon={CircleDashed} look="quiet" onClick={start}>
          Check the file
        </Button>
      </>
    );
  }
  const Icon = findings.length ? TriangleAlert : CircleCheck;
  const clean = depth === "values" ? "No findings in structure or values" : "No findings";
  return (
    <>
      <span class="row">
        <span class={`verdict ${findings.length ? "warning" : "good"}`}>
          <Icon size={14} aria-hidden />
          {findings.length ? plural(findings.length, "finding") : clean}
        </span>
        {depth === "structure" && (
          <Button
            look="quiet"
            title="Scan for NaN and infinities"
            onClick={() => setDepth("values")}
          >
            Check values
          </Button>
        )}
      </span>
      {findings.length > 0 && <FindingList findings={findings} />}
    </>
  );
}
