export interface TaskFailure {
  readonly task: string;
  readonly error: Error;
}

function describe(failures: readonly TaskFailure[]): string[] {
  return failures.map(({ task, error }) => `${task}: ${error.message}`);
}

/** Every failure of a run, in the order in which the tasks were added. `errors` holds the bare errors. */
export class FlowError extends AggregateError {
  override readonly name = "FlowError";
  readonly failures: readonly TaskFailure[];

  constructor(flow: string, failures: readonly TaskFailure[]) {
    super(
      failures.map(({ error }) => error),
      `${flow} failed: ${describe(failures).join("; ")}`,
    );
    this.failures = failures;
  }
}

/** A run that its signal ended early. `cause` is the signal's reason, and `failures` has what went wrong besides. */
export class FlowCancelled extends Error {
  override readonly name = "FlowCancelled";
  readonly failures: readonly TaskFailure[];

  constructor(flow: string, reason: Error, failures: readonly TaskFailure[]) {
    super([`${flow} was cancelled: ${reason.message}`, ...describe(failures)].join("; "), { cause: reason });
    this.failures = failures;
  }
}
