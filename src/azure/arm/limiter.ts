import { pause } from "../../support/wait.ts";

/** The token buckets that Azure Resource Manager keeps for a subscription and a principal. */
const BUCKETS = {
  read: { size: 250, perSecond: 25 },
  write: { size: 200, perSecond: 10 },
  delete: { size: 200, perSecond: 10 },
};

/** Paces all requests to one subscription, and holds them all back when Azure has throttled one. */
export class Limiter {
  /** When each bucket will be full again. */
  readonly #fullAt = { read: 0, write: 0, delete: 0 };
  #heldUntil = 0;

  async admit(method: string, signal: AbortSignal): Promise<void> {
    const bucket = method === "GET" ? "read" : method === "DELETE" ? "delete" : "write";
    const { size, perSecond } = BUCKETS[bucket];
    const cost = 1000 / perSecond;
    this.#fullAt[bucket] = Math.max(this.#fullAt[bucket], performance.now()) + cost;
    const turn = this.#fullAt[bucket] - size * cost;
    for (;;) {
      signal.throwIfAborted();
      const wait = Math.max(turn, this.#heldUntil) - performance.now();
      if (wait <= 0) return;
      await pause(wait, signal);
    }
  }

  hold(ms: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, performance.now() + ms);
  }
}
