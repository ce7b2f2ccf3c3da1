import { Line } from "../../support/line.ts";
import { abortable, deferred } from "../../support/wait.ts";

/** Lets a number of jobs run at once, and the rest in the order in which they came. */
export class Slots {
  readonly #waiting = new Line<() => void>();
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  get full(): boolean {
    return this.#free === 0;
  }

  /** The signal ends the wait for a slot. */
  async use<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    if (this.full) await this.#turn(signal);
    else this.#free--;
    try {
      return await job();
    } finally {
      this.#release();
    }
  }

  async #turn(signal: AbortSignal): Promise<void> {
    const { promise, resolve } = deferred();
    this.#waiting.add(resolve);
    try {
      await abortable(promise, signal);
    } catch (error) {
      // If it has left the line, it was given a slot in this very moment.
      if (!this.#waiting.delete(resolve)) this.#release();
      throw error;
    }
  }

  #release(): void {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#free++;
  }
}
