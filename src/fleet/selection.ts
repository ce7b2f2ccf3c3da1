import { type LabelSelector, Selector } from "../api/selector.ts";
import type { Cluster } from "../cluster/cluster.ts";
import type { Members } from "./fleet.ts";

/** `all` is the home cluster and the fleet. A selector picks from the fleet. */
export type ClusterSelection = "home" | "fleet" | "all" | { readonly labelSelector: LabelSelector };

export type ClusterFilter = (cluster: Cluster, members: Members) => boolean;

export function toClusterFilter(selection: ClusterSelection): ClusterFilter {
  if (selection === "all") return () => true;
  if (selection === "home") return (cluster, members) => cluster === members.home;
  if (selection !== "fleet" && (typeof selection !== "object" || selection.labelSelector === undefined)) {
    throw new Error(`clusters is ${JSON.stringify(selection)}; write "home", "fleet", "all" or { labelSelector }`);
  }
  const selector = new Selector(selection === "fleet" ? "" : selection.labelSelector);
  return (cluster, members) => members.get(cluster.name) === cluster && selector.matches(cluster.labels);
}
