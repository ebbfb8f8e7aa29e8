import { CircleAlert, CircleCheck, TriangleAlert, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { useStore } from "../state/store";
import type { Notice } from "../state/tasks";
import { Button } from "./controls";
import { FindingList } from "./FindingList";
import { ProgressBar } from "./Pane";
import { Prose } from "./Prose";

const ICONS = { error: CircleAlert, warning: TriangleAlert, info: CircleCheck };

/** Several lines are an expression and a mark below it, whose backticks are the user's own. */
export const MessageText = ({ message }: { message: string }) =>
  message.includes("\n") ? (
    <p class="mono">{message}</p>
  ) : (
    <p>
      <Prose text={message} />
    </p>
  );

function NoticeCard({ shown, remedy }: { shown: Notice; remedy?: ComponentChildren }) {
  const { notice } = useStore();
  const { tone, message, warnings = [], details, offer } = shown;
  const Icon = ICONS[tone];
  const dismiss = () => {
    notice.value = null;
  };
  useEffect(() => {
    if (tone !== "info" || details?.length || offer) return;
    const timer = setTimeout(dismiss, 6000);
    return () => clearTimeout(timer);
  }, [shown]);

  return (
    <div class={`message ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon size={16} aria-hidden />
      <div class="message-text">
        <MessageText message={message} />
        {warnings.length > 0 && <FindingList label="Warnings" findings={warnings} />}
        {details?.map((detail) => (
          <p key={detail} class="muted">
            {detail}
          </p>
        ))}
        {offer && <Button onClick={offer.accept}>{offer.label}</Button>}
        {remedy}
      </div>
      <Button icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}

/** Running tasks, and the latest notice. Whatever covers the page shows them itself. */
export function Messages({ remedy }: { remedy?: ComponentChildren }) {
  const { tasks, notice } = useStore();
  return (
    <div class="messages">
      {tasks.value.map(({ label, progress, controller }) => (
        <div key={controller} class="message task delayed" role="status">
          <span class="clip">{label}</span>
          <ProgressBar label={label} progress={progress} />
          <Button onClick={() => controller.abort()}>Cancel</Button>
        </div>
      ))}
      {notice.value && <NoticeCard shown={notice.value} remedy={remedy} />}
    </div>
  );
}
