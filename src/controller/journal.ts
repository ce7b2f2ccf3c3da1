import type { Listeners } from "./listener.ts";
import { Recording } from "./recording.ts";
import type { KeyState, Subject } from "./reports.ts";
import { toTrigger, Triggers, type Wake } from "./triggers.ts";

type Resting = Extract<KeyState, { state: "waiting" | "parked" }>;

/** A little more than the status page shows, so that it can tell that there was more. */
const LONGEST_ERROR = 1024;

/** Follows one lane's keys from trigger to run. It keeps nothing of a key that is idle. */
export class Journal {
  readonly #lane: Omit<Subject, "key">;
  readonly #opening: "start" | "takeover";
  readonly #listeners: Listeners;
  readonly #due = new Map<string, Triggers>();
  readonly #running = new Map<string, Recording>();
  readonly #resting = new Map<string, Resting>();

  constructor(lane: Omit<Subject, "key">, opening: "start" | "takeover", listeners: Listeners) {
    this.#lane = lane;
    this.#opening = opening;
    this.#listeners = listeners;
  }

  woke(key: string, wake: Wake): void {
    const triggers = this.#due.get(key) ?? new Triggers();
    this.#due.set(key, triggers);
    triggers.add(toTrigger(wake, this.#opening));
  }

  skipped(key: string, wake: Wake, reason: "predicate" | "echo" | "absent", detail?: string): void {
    const listener = this.#listeners.runListener();
    if (!listener) return;
    const trigger = toTrigger(wake, this.#opening);
    listener.skipped({ ...this.#lane, key, reason, detail, at: trigger.at, triggers: [trigger] });
  }

  begin(key: string): Recording {
    const triggers = this.#due.get(key) ?? new Triggers();
    const resting = this.#resting.get(key);
    // A change may have cut the wait short.
    if (resting?.state === "waiting" && resting.until <= (triggers.kept[0]?.at ?? Infinity)) {
      triggers.kept.unshift({ type: resting.error === undefined ? "requeue" : "retry", at: resting.until, count: 1 });
    }
    this.#due.delete(key);
    this.#resting.delete(key);
    const recording = new Recording({ ...this.#lane, key }, triggers, this.#listeners);
    this.#running.set(key, recording);
    return recording;
  }

  /** A run has ended. The next is due in `delay` milliseconds, if there is to be one. */
  planned(key: string, delay: number | undefined, failures: number): void {
    const recording = this.#running.get(key);
    this.#running.delete(key);
    const until = delay === undefined ? undefined : Date.now() + Math.round(delay);
    const { error: whole, terminal, handler } = recording?.close(until) ?? {};
    const error = startOf(whole);
    const invalid = recording?.skip?.reason === "invalid" ? startOf(recording.skip.detail) : undefined;
    const obstacle = startOf(recording?.obstacle);
    if (this.#due.has(key)) return;
    if (until !== undefined) this.#resting.set(key, { state: "waiting", until, failures, error, obstacle });
    else if (invalid) this.#resting.set(key, { state: "parked", reason: "invalid", error: invalid });
    else if (terminal && handler !== "deleted")
      this.#resting.set(key, { state: "parked", reason: "terminal", error: error ?? "" });
  }

  /** The key's object is gone, so no change to it is to be waited for. */
  unpark(key: string): void {
    if (this.#resting.get(key)?.state === "parked") this.#resting.delete(key);
  }

  stateOf(key: string): KeyState {
    const running = this.#running.get(key);
    if (running) return { state: "running", since: running.began, triggers: running.triggers.kept };
    const due = this.#due.get(key)?.kept;
    if (due?.[0]) return { state: "queued", since: due[0].at, triggers: [...due] };
    return this.#resting.get(key) ?? { state: "idle" };
  }

  /** The keys whose last run failed or met an invalid object, and that have not begun another. */
  *failing(): Iterable<[key: string, state: Resting]> {
    for (const entry of this.#resting) if (entry[1].error !== undefined) yield entry;
  }
}

/** Copied, because a slice would keep the whole text alive. */
function startOf(error: string | undefined): string | undefined {
  return error !== undefined && error.length > LONGEST_ERROR ? structuredClone(error.slice(0, LONGEST_ERROR)) : error;
}
