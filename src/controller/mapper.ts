import { ApiError } from "../api/errors.ts";
import { backoffDelay } from "../support/backoff.ts";
import { Line } from "../support/line.ts";
import { pause } from "../support/wait.ts";

interface Job {
  readonly run: () => Promise<void>;
  readonly failed: (thrown: unknown) => void;
}

/** At start-up every watched object is mapped, and each call may send requests. */
const WIDTH = 16;
const ATTEMPTS = 8;
const BACKOFF = { initial: 200, max: 8000 };

/** Runs the `map` calls of one cluster. No resync would make up for a lost one, so a passing failure is tried again. */
export class Mapper {
  readonly #waiting = new Line<Job>();
  readonly #signal: AbortSignal;
  #workers = 0;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  get busy(): boolean {
    return this.#workers > 0;
  }

  add(job: Job): void {
    this.#waiting.add(job);
    if (this.#workers < WIDTH) void this.#work();
  }

  async #work(): Promise<void> {
    this.#workers++;
    for (let job = this.#waiting.shift(); job; job = this.#waiting.shift()) await this.#attempt(job);
    this.#workers--;
  }

  async #attempt({ run, failed }: Job): Promise<void> {
    for (let attempt = 1; !this.#signal.aborted; attempt++) {
      try {
        return await run();
      } catch (thrown) {
        const passing = thrown instanceof ApiError && (thrown.code === 0 || thrown.code === 429 || thrown.code >= 500);
        if (this.#signal.aborted) return;
        if (!passing || attempt === ATTEMPTS) return failed(thrown);
        await pause(backoffDelay(BACKOFF, attempt), this.#signal);
      }
    }
  }
}
