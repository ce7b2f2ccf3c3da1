export type TaskState = "pending" | "running" | "succeeded" | "failed" | "skipped";

/** The names of a run's tasks, by state. A task behind a failed one stays pending. */
export interface Progress extends Readonly<Record<TaskState, readonly string[]>> {
  /** Succeeded out of those not skipped, rounded down; 100 if all are skipped. */
  readonly percent: number;
}

export function progressOf(states: ReadonlyMap<string, TaskState>): Progress {
  const names: Record<TaskState, string[]> = { pending: [], running: [], succeeded: [], failed: [], skipped: [] };
  for (const [name, state] of states) names[state].push(name);
  const total = states.size - names.skipped.length;
  return { ...names, percent: total === 0 ? 100 : Math.floor((100 * names.succeeded.length) / total) };
}
