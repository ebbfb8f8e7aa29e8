/** What running work has to ask the user before it can go on. */
import { signal } from "@preact/signals";

export interface Question<Answer extends string = string> {
  title: string;
  paragraphs: string[];
  /** The text of each button. The first is the likeliest. */
  answers: readonly Answer[];
  /** The text of a button that gives no answer. It has the focus, since the answers do harm. */
  refusal?: string;
}

interface Asked extends Question {
  /** Without an answer, the work is cancelled. */
  settle(answer?: string): void;
}

export type Questions = ReturnType<typeof createQuestions>;

export function createQuestions() {
  /** The first is on show. */
  const questions = signal<readonly Asked[]>([]);

  /** Waits for the answer. Dismissing the question aborts the work, and aborting that ends it. */
  function ask<const Answer extends string>(question: Question<Answer>, work: AbortController) {
    return new Promise<Answer>((resolve, reject) => {
      work.signal.throwIfAborted();
      const settle = (answer?: string) => {
        questions.value = questions.value.filter((other) => other !== asked);
        if (answer !== undefined) return resolve(answer as Answer);
        work.abort();
        reject(work.signal.reason);
      };
      const asked = { ...question, settle };
      work.signal.addEventListener("abort", () => settle());
      questions.value = [...questions.value, asked];
    });
  }

  return { questions, ask };
}
