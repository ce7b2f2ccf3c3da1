import type { Cluster } from "../cluster/cluster.ts";
import type { Logger } from "../support/log.ts";

/** Tells a manager which clusters are in its fleet. */
export interface FleetSource {
  /**
   * Reports the members, and again whenever they change, until the signal aborts. It then closes the clusters that it
   * opened. It may return early if nothing can change. If it throws, the manager stops with that error.
   */
  run(context: FleetSourceContext): Promise<void> | void;
}

export interface FleetSourceContext {
  readonly home: Cluster;
  readonly log: Logger;
  /** Aborts once the manager's reconciles have ended. */
  readonly signal: AbortSignal;
  /** Replaces the whole membership. No reconcile runs before the first call. A cluster that left may be closed at once. */
  report(membership: Membership): void;
}

export interface Membership {
  readonly clusters: readonly Cluster[];
  /** Names that are registered and have no connection. Children there are waited for, not given up. */
  readonly unusable?: readonly string[] | undefined;
}
