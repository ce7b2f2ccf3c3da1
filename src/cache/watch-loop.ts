import { hasCode, isUnknownKind } from "../api/errors.ts";
import { backoffDelay } from "../support/backoff.ts";
import { toError } from "../support/errors.ts";
import { pause } from "../support/wait.ts";

export type WatchState =
  | { readonly phase: "listing"; readonly failures: number }
  | { readonly phase: "watching"; readonly failures: number }
  | { readonly phase: "waiting"; readonly failures: number; readonly next: "listing" | "watching" };

/** How a watch is doing, as its users see it. */
export type WatchHealth =
  | { readonly state: "starting" | "healthy" }
  /** `retrying` still serves what it has. `parked` waits for a permission or a kind, and serves nothing. */
  | { readonly state: "retrying" | "parked"; readonly error: Error };

/** What the loop drives. */
export interface WatchSteps {
  list(): Promise<void>;
  /** Follows the stream from the last version seen, until it ends. Calls `progressed` on each event. */
  watch(progressed: () => void): Promise<void>;
  /** Whether the stream has to be given up for a new list. */
  needsList(): boolean;
  failed(health: WatchHealth): void;
}

/** The cap is low because it is also how long a granted permission or a new CRD goes unnoticed. */
const BACKOFF = { initial: 200, max: 8000 };
/** A stream that ends sooner than this, having brought nothing, counts as a failure. */
const SHORT_STREAM = 1000;

/** Lists, watches, and recovers from whatever happens, until the signal aborts. */
export async function runWatchLoop(steps: WatchSteps, signal: AbortSignal): Promise<void> {
  let state: WatchState = { phase: "listing", failures: 0 };
  while (!signal.aborted) state = await step(state, steps, signal);
}

async function step(state: WatchState, steps: WatchSteps, signal: AbortSignal): Promise<WatchState> {
  let { failures } = state;
  const recover = (error: unknown, next: "listing" | "watching"): WatchState => {
    const parked = hasCode(error, 403) || isUnknownKind(error);
    // An expired version is routine, and no news to anyone unless it keeps happening.
    const routine = isExpired(error) && failures < 3;
    if (!signal.aborted && !routine) steps.failed({ state: parked ? "parked" : "retrying", error: toError(error) });
    return { phase: "waiting", failures: failures + 1, next };
  };

  switch (state.phase) {
    case "listing":
      return steps.list().then(
        () => ({ phase: "watching", failures }),
        (error: unknown) => recover(error, "listing"),
      );
    case "waiting":
      await pause(backoffDelay(BACKOFF, failures), signal);
      return { phase: state.next, failures };
    case "watching": {
      if (steps.needsList()) return { phase: "listing", failures };
      const began = performance.now();
      try {
        await steps.watch(() => (failures = 0));
        if (performance.now() - began > SHORT_STREAM) return { phase: "watching", failures: 0 };
        return { phase: "waiting", failures: failures + 1, next: "watching" };
      } catch (error) {
        if (steps.needsList()) return { phase: "listing", failures };
        // Only a stream that was refused or ended at once adds to the wait. One that was idle for long does not.
        if (performance.now() - began > BACKOFF.max * 4) failures = 0;
        return recover(error, isExpired(error) || isUnknownKind(error) ? "listing" : "watching");
      }
    }
  }
}

/** A version that is too old; or too new, as after the server's storage was restored. */
function isExpired(error: unknown): boolean {
  return hasCode(error, 410) || (hasCode(error, 504) && /too large resource version/i.test(error.message));
}
