/** Gardener's codes. It stops retrying a Shoot on all but the last three; the controller itself always tries again. */
export type ErrorCode =
  | "ERR_INFRA_UNAUTHENTICATED"
  | "ERR_INFRA_UNAUTHORIZED"
  | "ERR_INFRA_QUOTA_EXCEEDED"
  | "ERR_INFRA_RATE_LIMITS_EXCEEDED"
  | "ERR_INFRA_DEPENDENCIES"
  | "ERR_CONFIGURATION_PROBLEM"
  | "ERR_RETRYABLE_INFRA_DEPENDENCIES"
  | "ERR_INFRA_RESOURCES_DEPLETED"
  | "ERR_RETRYABLE_CONFIGURATION_PROBLEM";

/** A failure whose codes are known. They reach `status.lastError`, also from inside another error. */
export class InfrastructureError extends Error {
  override readonly name = "InfrastructureError";
  readonly codes: readonly ErrorCode[];

  constructor(message: string, options: { readonly codes: readonly ErrorCode[] } & ErrorOptions) {
    super(message, options);
    this.codes = options.codes;
  }
}

/** No failure: the operation gives up its worker, stays at `Processing`, and begins again after `delay` milliseconds. */
export class Postponed extends Error {
  override readonly name = "Postponed";
  readonly delay: number;

  constructor(message: string, delay: number) {
    super(message);
    this.delay = delay;
  }
}

export function configurationProblem(message: string): InfrastructureError {
  return new InfrastructureError(message, { codes: ["ERR_CONFIGURATION_PROBLEM"] });
}

/** The codes on an error, or else on its cause and on the errors that it gathers. */
export function explicitCodes(error: unknown, seen = new Set<unknown>()): ErrorCode[] {
  if (!(error instanceof Error) || seen.has(error)) return [];
  seen.add(error);
  if (error instanceof InfrastructureError && error.codes.length > 0) return [...error.codes];
  const inner: unknown[] = error instanceof AggregateError ? error.errors : [];
  return [error.cause, ...inner].flatMap((each) => explicitCodes(each, seen));
}
