import { useStore } from "../state/store";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";

/** The question that some work is waiting on, over any other dialog. */
export function Question() {
  const [asked] = useStore().questions.value;
  if (!asked) return null;
  const { title, paragraphs, answers, refusal, settle } = asked;
  return (
    <Dialog key={asked} title={title} onDismiss={() => settle()} isOver>
      {paragraphs.map((paragraph) => (
        <p key={paragraph}>{paragraph}</p>
      ))}
      <div class="actions">
        {answers.map((answer, k) => (
          <Button
            key={answer}
            look={k ? "plain" : "primary"}
            autofocus={!k && !refusal}
            onClick={() => settle(answer)}
          >
            {answer}
          </Button>
        ))}
        {refusal && (
          <Button autofocus onClick={() => settle()}>
            {refusal}
          </Button>
        )}
      </div>
    </Dialog>
  );
}
