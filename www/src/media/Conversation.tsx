import type { Turn } from "../text/turns";

const ASKERS = ["user", "human"];

export function Conversation({ turns }: { turns: readonly Turn[] }) {
  return (
    <ol class="turns" aria-label="Conversation">
      {turns.map(({ speaker, text, others }, k) => (
        <li key={k} class={ASKERS.includes(speaker) ? "asks" : undefined}>
          <strong>{speaker}</strong>
          <p dir="auto">{text}</p>
          {others.map(([name, value]) => (
            <p key={name} class="mono muted">
              {name}: {value}
            </p>
          ))}
        </li>
      ))}
    </ol>
  );
}
