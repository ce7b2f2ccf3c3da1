import type { QueueListener } from "../support/work-queue.ts";

export type RunResult = "success" | "error" | "requeue" | "requeue_after";

/** Hears what one controller does in one cluster. Its methods must not throw. */
export interface LaneListener extends QueueListener {
  finished(result: RunResult, ms: number): void;
}

/** Gives a listener for each lane that opens. */
export type LaneListeners = (controller: string, cluster: string) => LaneListener | undefined;
