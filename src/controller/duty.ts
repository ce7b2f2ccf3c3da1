/** The right to work on a cluster's objects. A new one is given each time the right is won. */
export interface Duty {
  /** Throws if no write may start now. */
  readonly gate: () => void;
  /** Aborts when the right has been lost, as opposed to handed over. */
  readonly lost: AbortSignal;
}

/** This replica's part in one cluster. `standby` keeps the caches warm and does no work. */
export type Role = Duty | "standby" | "none";
