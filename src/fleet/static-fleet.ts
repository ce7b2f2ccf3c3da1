import type { Cluster } from "../cluster/cluster.ts";
import type { FleetSource } from "./source.ts";

/** A fleet that never changes. Closing its clusters is up to you. */
export function staticFleet(clusters: Iterable<Cluster>): FleetSource {
  const members = [...clusters];
  return { clusters: members, run: (context) => context.report({ clusters: members }) };
}
