export interface Backoff {
  /** Milliseconds before the first retry. */
  readonly initial: number;
  /** The longest wait, in milliseconds. */
  readonly max: number;
}

/** Doubles with each failure. Up to a quarter is taken off at random, so that retries that began together drift apart. */
export function backoffDelay({ initial, max }: Backoff, failures: number): number {
  return Math.min(initial * 2 ** (failures - 1), max) * (1 - Math.random() / 4);
}
