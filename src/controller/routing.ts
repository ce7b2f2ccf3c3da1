import { formatKey } from "../api/key.ts";
import type { StoredObject } from "../api/object.ts";
import type { Authorship, Change } from "../cache/change.ts";
import { failure } from "../cache/subscribers.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { ownedKey } from "../resources/names.ts";
import { readMark } from "../resources/ownership.ts";
import { messageOf } from "../support/errors.ts";
import type { Logger } from "../support/log.ts";
import type { Urgency } from "../support/work-queue.ts";
import type { Trigger } from "./definition.ts";
import { topicOf } from "./interests.ts";
import type { Lane } from "./lane.ts";
import { Mapper } from "./mapper.ts";
import type { Host } from "./post.ts";
import type { ObjectEvent, Predicate } from "./predicates.ts";
import type { Key, Keys, MappedWatch } from "./watches.ts";

/** A change, with where and how it came. */
export interface Arrival {
  readonly cluster: Cluster;
  readonly log: Logger;
  readonly change: Change;
  readonly author: Authorship;
}

/** Turns one controller's changes into keys on its lanes. */
export class Router {
  /** By the name of their cluster. */
  readonly lanes = new Map<string, Lane>();
  readonly #host: Host;
  readonly #signal: AbortSignal;
  readonly #mappers = new WeakMap<Cluster, Mapper>();

  /** The signal aborts when the controller stops. */
  constructor(host: Host, signal: AbortSignal) {
    this.#host = host;
    this.#signal = signal;
  }

  get mapping(): boolean {
    return this.#host.members.all().some((cluster) => this.#mappers.get(cluster)?.busy);
  }

  route(trigger: Trigger, arrival: Arrival): void {
    if (this.lanes.size === 0) return;
    switch (trigger.type) {
      case "own":
        return this.#own(arrival);
      case "child":
        return this.#child(arrival);
      case "references":
        return this.#references(trigger.index, trigger.clusters !== undefined, arrival);
      case "watch":
        return this.#mapped(trigger.source, arrival);
    }
  }

  /** A key from an async iterable. */
  outside(key: Key, lane: Lane): void {
    const object = lane.informer.overlay.store.get(this.#inScope(key));
    if (!object || !passes(this.#host.definition.options.predicates, { type: "outside", object }, lane.log)) return;
    lane.wake(formatKey(object.metadata), "fresh");
  }

  #own({ cluster, change, author, log }: Arrival): void {
    const lane = this.lanes.get(cluster.name);
    if (!lane) return;
    const { options, finalizer, own } = this.#host.definition;
    const { metadata } = change.object;
    const key = formatKey(metadata);
    const held = metadata.finalizers?.includes(finalizer);
    if (change.type === "delete") {
      lane.interests.forget(key);
      lane.follows.release(key);
      if (held && !metadata.deletionTimestamp && own.scope.selective) {
        log.warn(
          { key, finalizer },
          "the object has left the selector with our finalizer, and cannot be deleted until it returns",
        );
      }
    }
    if (!(held && metadata.deletionTimestamp && change.type !== "delete") && !passes(options.predicates, change, log))
      return;
    if (change.type === "delete") lane.noteDeletion(change.object);
    const newGeneration = change.type === "update" && change.old.metadata.generation !== metadata.generation;
    lane.wake(key, urgencyOf(change), newGeneration ? undefined : author);
  }

  #child({ cluster, change, author }: Arrival): void {
    const { controller } = this.#host.definition;
    const label = ownedKey(controller);
    for (const child of versionsIn(change)) {
      const mark = readMark(child, controller);
      if (mark) this.lanes.get(mark.cluster ?? cluster.name)?.wake(formatKey(mark), urgencyOf(change), author);
      if (child.metadata.labels?.[label] !== "") continue;
      for (const lane of this.lanes.values()) {
        const keys = lane.interests.keysFor(topicOf(cluster.name, child));
        for (const key of keys) lane.wake(key, urgencyOf(change), author, "any key");
      }
    }
  }

  #references(index: string, far: boolean, { cluster, change, author }: Arrival): void {
    for (const lane of far ? this.lanes.values() : this.#lanesFor(cluster.name)) {
      const { subscribers, overlay } = lane.informer;
      const indexer = subscribers.indexer(index, ({ owner }) => owner === this.#host);
      const referrers = indexer ? overlay.store.lookup(indexer, formatKey(change.object.metadata)) : [];
      for (const { metadata } of referrers) lane.wake(formatKey(metadata), urgencyOf(change), author);
    }
  }

  #mapped({ options: { map, predicates } }: MappedWatch, arrival: Arrival): void {
    const { cluster, change, log } = arrival;
    if (!map || !passes(predicates, change, log)) return;
    const mapper = this.#mappers.get(cluster) ?? new Mapper(this.#signal);
    this.#mappers.set(cluster, mapper);
    const ctx = { cluster, client: cluster.client.with({ scope: { signal: this.#signal, log } }), log };
    for (const object of versionsIn(change)) {
      mapper.add({
        run: async () => this.#wakeAll(await map(object, ctx), arrival),
        failed: (thrown) => log.error({ error: failure("map", object, thrown).message }, "a change was not mapped"),
      });
    }
  }

  #wakeAll(keys: Keys, { cluster, change, author }: Arrival): void {
    const { definition, members } = this.#host;
    const home = definition.runsIn(cluster, members) ? cluster.name : undefined;
    for (const key of [keys].flat()) {
      if (!key) continue;
      const id = formatKey(this.#inScope(key, change.object.metadata.namespace));
      for (const lane of this.#lanesFor(key.cluster ?? home)) lane.wake(id, urgencyOf(change), author);
    }
  }

  #lanesFor(cluster: string | undefined): Iterable<Lane> {
    const lane = cluster === undefined ? undefined : this.lanes.get(cluster);
    return cluster === undefined ? this.lanes.values() : lane ? [lane] : [];
  }

  /** A key with a namespace only if the controller's kind has one. */
  #inScope({ name, namespace }: Key, fallback = this.#host.definition.options.namespace): Key {
    return { name, namespace: this.#host.definition.kind.scope === "Namespaced" ? (namespace ?? fallback) : undefined };
  }
}

function urgencyOf(change: Change): Urgency {
  return change.type === "create" && change.initial ? "backlog" : "fresh";
}

function versionsIn(change: Change): StoredObject[] {
  return change.type === "update" ? [change.old, change.object] : [change.object];
}

/** A predicate that throws lets the event pass: a needless reconcile does less harm than a missed one. */
function passes(predicates: readonly Predicate[] | undefined, event: ObjectEvent, log: Logger): boolean {
  return (predicates ?? []).every((predicate) => {
    try {
      return predicate(event);
    } catch (thrown) {
      log.error({ key: formatKey(event.object.metadata), error: messageOf(thrown) }, "a predicate threw");
      return true;
    }
  });
}
