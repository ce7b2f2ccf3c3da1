import type { StoredObject } from "../api/object.ts";
import type { WatchReader } from "../cache/watch.ts";
import type { Cluster } from "../cluster/cluster.ts";
import type { Members } from "../fleet/fleet.ts";
import type { ChildWatch } from "../resources/children.ts";
import type { Berth } from "../resources/owner-record.ts";
import type { Logger } from "../support/log.ts";
import type { Definition } from "./definition.ts";
import type { Duty } from "./duty.ts";
import type { Follows } from "./follows.ts";
import type { Interests } from "./interests.ts";
import type { Stragglers } from "./stragglers.ts";
import type { MappedWatch } from "./watches.ts";

/** A controller's watches in one cluster. */
export interface ClusterWatches {
  /** By group and kind. */
  readonly children: ReadonlyMap<string, ChildWatch>;
  reader(watch: MappedWatch): WatchReader<StoredObject> | undefined;
}

/** What a run needs of its controller. */
export interface Host {
  readonly definition: Definition;
  readonly members: Members;
  readonly stragglers: Stragglers;
  watchesIn(cluster: Cluster): ClusterWatches | undefined;
  /** Where the controller's watches may hold children of the owner. */
  watchedBerths(cluster: Cluster, owner: StoredObject): Berth[];
}

/** Where a run takes place: a controller, on duty in one cluster. */
export interface Post {
  readonly host: Host;
  readonly cluster: Cluster;
  readonly duty: Duty;
  readonly log: Logger;
  readonly interests: Interests;
  readonly follows: Follows;
}
