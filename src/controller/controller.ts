import type { StoredObject } from "../api/object.ts";
import type { Cluster } from "../cluster/cluster.ts";
import type { Members } from "../fleet/fleet.ts";
import type { Berth } from "../resources/owner-record.ts";
import { messageOf } from "../support/errors.ts";
import type { Logger } from "../support/log.ts";
import { abortable } from "../support/wait.ts";
import type { Definition } from "./definition.ts";
import { FLEET } from "./interests.ts";
import type { Host } from "./post.ts";
import { Router } from "./routing.ts";
import type { Duty } from "./run.ts";
import { Site } from "./site.ts";
import type { Key } from "./watches.ts";

/** This replica's part in one cluster. `standby` keeps the caches warm and does no work. */
export type Role = Duty | "standby" | "none";

export interface ControllerSetting {
  readonly members: Members;
  readonly log: Logger;
  /** Hears when a watch has changed its health. */
  readonly onProgress: () => void;
}

/** Keeps one controller's watches and lanes in step with the fleet, and with this replica's role in each cluster. */
export class Controller implements Host {
  readonly definition: Definition;
  readonly members: Members;
  readonly router = new Router(this);
  readonly #setting: ControllerSetting;
  readonly #log: Logger;
  readonly #sites = new Map<Cluster, Site>();
  /** Outside keys for sites that are on duty and have not synced yet. */
  readonly #early = new Map<Site, Map<string, Key>>();
  /** Lanes and watches that are on their way out. */
  readonly #ending = new Set<Promise<unknown>>();
  readonly #stop = new AbortController();
  #listening = false;

  constructor(definition: Definition, setting: ControllerSetting) {
    this.definition = definition;
    this.members = setting.members;
    this.#setting = setting;
    this.#log = setting.log.child({ controller: definition.name });
  }

  sites(): Site[] {
    return [...this.#sites.values()];
  }

  watchesIn(cluster: Cluster): Site | undefined {
    return this.#sites.get(cluster);
  }

  watchedBerths(own: Cluster, owner: StoredObject): Berth[] {
    const watchesFar = this.definition.triggers.some(({ type, clusters }) => type === "child" && clusters);
    return (watchesFar ? this.sites() : [this.#sites.get(own)]).flatMap((site) =>
      [...(site?.children.values() ?? [])].flatMap(({ informer: { scope, overlay }, byOwnerUid }): Berth[] => {
        const { apiVersion, kind } = scope.kind;
        if (site?.cluster === own) return [{ apiVersion, kind }];
        // A cluster in which no child has been seen is not asked: it may be down.
        const seen = overlay.store.lookup(byOwnerUid, owner.metadata.uid).length > 0;
        return seen ? [{ cluster: site?.cluster.name, apiVersion, kind }] : [];
      }),
    );
  }

  /** Runs that lose their cluster or their duty are aborted at once. */
  place(roleIn: (cluster: Cluster) => Role): void {
    if (this.#stop.signal.aborted) return;
    const { definition, members } = this;
    const clusters = new Set(members.all());
    for (const [cluster, site] of this.#sites) {
      if (!clusters.has(cluster)) this.#close(site, 0, `cluster "${cluster.name}" has left the fleet`);
    }
    const roleOf = (cluster: Cluster) => (definition.runsIn(cluster, members) ? roleIn(cluster) : "none");
    const worksAnywhere = [...clusters].some((cluster) => roleOf(cluster) !== "none");
    for (const cluster of clusters) {
      const role = roleOf(cluster);
      const triggers = definition.triggers.filter(({ selects }) =>
        selects ? worksAnywhere && selects(cluster, members) : role !== "none",
      );
      const why = `this replica no longer works on cluster "${cluster.name}"`;
      const site = this.#sites.get(cluster) ?? (triggers.length > 0 ? this.#open(cluster) : undefined);
      if (!site) continue;
      if (triggers.length === 0) {
        this.#close(site, 0, why);
        continue;
      }
      this.#await(site.watch(triggers));
      this.#await(site.assign(typeof role === "object" ? role : undefined, 0, why));
    }
    if (!this.#listening) for (const source of definition.outside) void this.#listen(source);
    this.#listening = true;
  }

  /** Queues the keys whose last run looked at the fleet. */
  fleetChanged(): void {
    for (const lane of this.router.lanes.values())
      for (const key of lane.interests.keysFor(FLEET)) lane.wake(key, "fresh");
  }

  /** Running reconciles get `grace` milliseconds to end. Their watches go on until then. */
  async stop(grace: number): Promise<void> {
    this.#stop.abort();
    for (const site of this.#sites.values()) this.#await(site.assign(undefined, grace, "the controller is stopping"));
    await Promise.all(this.#ending);
    for (const site of this.#sites.values()) this.#close(site, 0, "the controller has stopped");
    await Promise.all(this.#ending);
  }

  #open(cluster: Cluster): Site {
    const log = this.#log.child({ cluster: cluster.name });
    const onProgress = () => {
      if (site.lane) for (const key of this.#early.get(site)?.values() ?? []) this.router.outside(key, site.lane);
      if (site.lane) this.#early.delete(site);
      this.#setting.onProgress();
    };
    const site: Site = new Site({ host: this, router: this.router, cluster, log, onProgress });
    this.#sites.set(cluster, site);
    return site;
  }

  #close(site: Site, grace: number, why: string): void {
    this.#sites.delete(site.cluster);
    this.#early.delete(site);
    this.#await(site.assign(undefined, grace, why));
    this.#await(site.watch([]));
  }

  #await(ending: Promise<unknown> | undefined): void {
    if (!ending) return;
    this.#ending.add(ending);
    void ending.then(() => this.#ending.delete(ending));
  }

  async #listen(source: AsyncIterable<Key>): Promise<void> {
    const { signal } = this.#stop;
    let keys: AsyncIterator<Key> | undefined;
    try {
      keys = source[Symbol.asyncIterator]();
      for (;;) {
        const step = await abortable(Promise.resolve(keys.next()), signal);
        if (step.done) return;
        this.#outside(step.value);
      }
    } catch (thrown) {
      if (!signal.aborted)
        this.#log.error({ error: messageOf(thrown) }, "a source of keys threw, and is no longer read");
      // Not awaited: a generator that is waiting for its next key cannot return until it has one.
      else Promise.resolve(keys?.return?.()).catch(() => {});
    }
  }

  #outside(key: Key): void {
    for (const site of this.#sites.values()) {
      if (!site.duty || (key.cluster ?? site.cluster.name) !== site.cluster.name) continue;
      if (site.lane) this.router.outside(key, site.lane);
      else
        this.#early.set(
          site,
          (this.#early.get(site) ?? new Map<string, Key>()).set(`${key.namespace}/${key.name}`, key),
        );
    }
  }
}
