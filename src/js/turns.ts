// Sharing a thread with messages, timers and other calls.

/** How long work may go on before the others get a turn. */
const TURN_MS = 20;

/** When the last in line gets its turn. Turns that came together would keep timers waiting. */
let line = Promise.resolve();
let waiting = 0;

/** The turns of one piece of long work. */
export class Turns {
  /** New work starts with a turn of its own, unless several others are waiting for one. */
  #end = waiting > 1 ? 0 : performance.now() + TURN_MS;

  get isOver(): boolean {
    return performance.now() > this.#end;
  }

  async next(): Promise<void> {
    waiting++;
    line = line.then(nextTask);
    await line;
    waiting--;
    this.#end = performance.now() + TURN_MS;
  }
}

/** Like a timer of 0 ms, without the 4 ms that browsers add to nested ones. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}
