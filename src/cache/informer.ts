import { setMaxListeners } from "node:events";
import type { ObjectKey } from "../api/key.ts";
import type { StoredObject } from "../api/object.ts";
import { isNewer, isOrdered } from "../api/resource-version.ts";
import type { ApiServer } from "../client/api-server.ts";
import { listPages, type WatchEvent, watchOnce } from "../client/list-watch.ts";
import type { Authorship, Change, Subscriber } from "./change.ts";
import { Echoes, type Receipt, type WritesInFlight } from "./echoes.ts";
import { now, Overlay } from "./overlay.ts";
import type { WatchScope } from "./scope.ts";
import { Store } from "./store.ts";
import { Subscribers } from "./subscribers.ts";
import { runWatchLoop, type WatchHealth } from "./watch-loop.ts";

/** What the watches of one kind in one cluster share. */
export interface Siblings {
  readonly informers: Set<Informer>;
  readonly inFlight: WritesInFlight;
}

/** One list-and-watch, and the objects that it keeps. */
export class Informer {
  readonly scope: WatchScope;
  readonly overlay: Overlay;
  readonly subscribers: Subscribers;
  health: WatchHealth = { state: "starting" };
  /** Whether it has been healthy once. */
  synced = false;

  readonly #server: ApiServer;
  readonly #siblings: Siblings;
  readonly #echoes: Echoes;
  readonly #stop = new AbortController();
  readonly #done: Promise<void>;
  #stream: AbortController | undefined;
  #listed = false;
  #ordered = true;
  /** Since when any object at all may differ from what the store shows. */
  #doubtedSince: number | undefined;

  constructor(server: ApiServer, scope: WatchScope, siblings: Siblings) {
    this.#server = server;
    this.scope = scope;
    this.#siblings = siblings;
    this.overlay = new Overlay(scope.selective);
    this.subscribers = new Subscribers(this.overlay.store);
    this.#echoes = new Echoes(siblings.inFlight);
    setMaxListeners(0, this.#stop.signal);
    this.#done = runWatchLoop(
      {
        list: () => this.#list(),
        watch: (progressed) => this.#watch(progressed),
        needsList: () => this.#doubtedSince !== undefined,
        failed: (health) => this.#setHealth(health),
      },
      this.#stop.signal,
    );
  }

  /** Whether the store may answer reads. */
  get serving(): boolean {
    return this.synced && this.#ordered && this.health.state !== "parked" && this.#doubtedSince === undefined;
  }

  subscribe(subscriber: Subscriber): void {
    this.subscribers.add(subscriber);
    this.replay(subscriber);
    if (this.health.state !== "starting") subscriber.onHealth(this.health);
  }

  /** Tells a subscriber of every object, as the first list would. */
  replay(subscriber: Subscriber): void {
    for (const object of this.overlay.watched()) {
      this.subscribers.changed({ type: "create", object, initial: true }, undefined, subscriber);
    }
  }

  stop(): Promise<void> {
    this.#stop.abort(new Error(`the watch of ${this.scope.toString()} has stopped`));
    this.#stream?.abort();
    return this.#done;
  }

  /** Takes in the whole of an object that a request which began at `began` has seen. */
  learnObject(object: StoredObject, began: number, receipt?: Receipt): void {
    const { scope, overlay } = this;
    const key = object.metadata;
    const version = key.resourceVersion;
    if (!this.#ordered || !scope.reaches(key)) return;
    const selected = scope.labels.matches(key.labels);
    if (receipt && selected && isNewer(version, overlay.version)) this.#echoes.expect(receipt);
    if (!selected) return overlay.learn(key, { type: "known", object: undefined, version }, began);
    // Only the server can judge a field selector, or convert between versions.
    const entry = scope.fields || object.apiVersion !== scope.kind.apiVersion ? undefined : this.#entry(object);
    overlay.learn(key, entry ? { type: "known", object: entry, version } : { type: "doubt", version }, began);
  }

  /** Takes in that an object has been deleted, or without a `uid`, that something may have happened to it. */
  learnLoss(key: ObjectKey, began: number, uid?: string): void {
    if (!this.#ordered || !this.scope.reaches(key)) return;
    this.overlay.learn(key, uid ? { type: "deleted", uid } : { type: "doubt" }, began);
  }

  /** Stops serving reads until a new list is in. */
  doubtAll(): void {
    this.#doubtedSince = now();
    this.#stream?.abort();
  }

  /** Asks the server for all in scope, or for one key, in the form in which objects are kept. */
  async fetch(key?: ObjectKey, signal: AbortSignal = this.#stop.signal): Promise<{ store: Store; version: string }> {
    const resource = await this.#server.resolve(this.scope.kind, { signal });
    const result = { store: new Store(), version: "" };
    for await (const page of listPages(this.#server, this.scope.collection(resource, key), { signal })) {
      for (const object of page.objects) result.store.set(object.metadata, this.#entry(object));
      result.version = page.version;
    }
    return result;
  }

  async #list(): Promise<void> {
    const began = now();
    const { store, version } = await this.fetch();
    const initial = !this.#listed;
    this.#listed = true;
    this.#ordered = isOrdered(version);
    if (this.#doubtedSince !== undefined && this.#doubtedSince < began) this.#doubtedSince = undefined;
    const changes = this.overlay.replace(store, version, began);
    for (const [old, object] of changes) {
      const last = (object ?? old) as StoredObject;
      this.#tellSiblings(last, !object, object?.metadata.resourceVersion ?? version);
    }
    for (const [old, object] of changes)
      for (const change of between(old, object, initial)) this.subscribers.changed(change);
  }

  async #watch(progressed: () => void): Promise<void> {
    const { signal } = (this.#stream = new AbortController());
    const resource = await this.#server.resolve(this.scope.kind, { signal });
    await watchOnce(this.#server, this.scope.collection(resource), {
      from: this.overlay.version,
      signal,
      onOpen: () => {
        this.synced = true;
        this.#setHealth({ state: "healthy" });
        this.#tidy();
      },
      onEvent: (event) => {
        progressed();
        if (!signal.aborted) this.#observe(event);
      },
    });
  }

  #observe({ type, object }: WatchEvent): void {
    const version = object.metadata.resourceVersion;
    if (type === "BOOKMARK") {
      this.overlay.version = version;
      return this.#tidy();
    }
    const entry = type === "DELETED" ? undefined : this.#entry(object);
    const old = this.overlay.observe(object.metadata, entry, version);
    this.#tellSiblings(entry ?? object, type === "DELETED", version);
    const author: Authorship = entry && this.#echoes.authorOf(entry, old);
    for (const change of between(old, entry, false)) this.subscribers.changed(change, author);
  }

  /** A change that one watch reports wakes a reconcile, which must not then read the state before it from another. */
  #tellSiblings(object: StoredObject, gone: boolean, version: string): void {
    if (this.#siblings.informers.size === 1) return;
    const key = object.metadata;
    for (const sibling of this.#siblings.informers) {
      if (sibling === this || !sibling.serving || !isNewer(version, sibling.overlay.version)) continue;
      if (!sibling.scope.reaches(key)) continue;
      const concerned =
        sibling.overlay.store.get(key) ?? (!gone && (!this.scope.full || sibling.scope.labels.matches(key.labels)));
      if (!concerned) continue;
      if (!gone && this.scope.full) sibling.learnObject(object, 0);
      else sibling.overlay.learn(key, { type: "doubt", version }, 0);
    }
  }

  /** An object on which the transform throws is left out, as if the selector did not match it. */
  #entry(object: StoredObject): StoredObject | undefined {
    try {
      return this.scope.entry(object);
    } catch (thrown) {
      this.subscribers.transformFailed(object, thrown);
      return undefined;
    }
  }

  /** Lets go of what is known ahead of the watch, once the watch has passed it. */
  #tidy(): void {
    this.#echoes.sweep(this.overlay.version);
    if (!this.overlay.sweep()) return;
    const began = now();
    // Any key will do: a list of one name is the cheapest way to learn the server's version.
    this.fetch({ name: "-" }).then(
      ({ version }) => this.overlay.date(version, began),
      () => {}, // The next bookmark tries again.
    );
  }

  #setHealth(health: WatchHealth): void {
    const before = this.health;
    // A break in the connection does not lift a missing permission.
    const next: WatchHealth =
      before.state === "parked" && health.state === "retrying" ? { ...health, state: "parked" } : health;
    this.health = next;
    const reason = (of: WatchHealth) => ("error" in of ? of.error.message : "");
    if (before.state !== next.state || reason(before) !== reason(next)) this.subscribers.health(next);
  }
}

/** Identity is the UID: a namesake is a deletion and a creation. */
function between(old: StoredObject | undefined, object: StoredObject | undefined, initial: boolean): Change[] {
  if (old && object && old.metadata.uid === object.metadata.uid) return [{ type: "update", object, old }];
  const changes: Change[] = old ? [{ type: "delete", object: old }] : [];
  if (object) changes.push({ type: "create", object, initial });
  return changes;
}
