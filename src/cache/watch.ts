import type { Frozen } from "../api/json.ts";
import { byKey, type ObjectKey } from "../api/key.ts";
import type { KindRef } from "../api/kind.ts";
import type { StoredObject } from "../api/object.ts";
import { toError } from "../support/errors.ts";
import { deferred } from "../support/wait.ts";
import type { Cache } from "./cache.ts";
import type { Change, Subscriber } from "./change.ts";
import type { Informer } from "./informer.ts";
import { readAll, readIndex, readOne } from "./reads.ts";
import { type ScopeOptions, WatchScope } from "./scope.ts";
import type { Indexer } from "./store.ts";
import { failure } from "./subscribers.ts";

type Fetched<T extends StoredObject, MetadataOnly> = MetadataOnly extends true
  ? Pick<T, "apiVersion" | "kind" | "metadata">
  : T;

/** What a watch keeps of a `T`. */
export type Entry<T extends StoredObject, MetadataOnly, Trimmed> = [Trimmed] extends [never]
  ? Fetched<T, MetadataOnly>
  : Frozen<Trimmed> & Pick<T, "apiVersion" | "kind"> & { readonly metadata: Pick<T["metadata"], IdentityField> };

type IdentityField = "name" | "namespace" | "uid" | "resourceVersion";

export interface CacheOptions<
  T extends StoredObject,
  MetadataOnly extends boolean,
  Trimmed extends object,
> extends ScopeOptions {
  /** Fetches and keeps only `metadata`. Full reads of the kind then go to the server. */
  readonly metadataOnly?: MetadataOnly;
  /** Returns what to keep of each object; its identity is kept anyway. Full reads of the kind then go to the server. */
  readonly transform?: (object: Fetched<T, MetadataOnly>) => Trimmed;
  /** Named ways to look objects up. */
  readonly indexes?: Readonly<Record<string, Indexer<Entry<T, MetadataOnly, NoInfer<Trimmed>>>>>;
}

export interface WatchOptions<
  T extends StoredObject,
  MetadataOnly extends boolean,
  Trimmed extends object,
> extends CacheOptions<T, MetadataOnly, Trimmed> {
  readonly onChange?: (change: Change<Entry<T, MetadataOnly, NoInfer<Trimmed>>>) => void | Promise<void>;
  /** Gets each new reason why the watch fails, and what a callback throws. Default: a process warning. */
  readonly onError?: (error: Error) => void;
}

/** Reads what one watch keeps. Like a client's reads, these show your own writes. */
export interface WatchReader<E> {
  get(key: ObjectKey): Promise<E | undefined>;
  list(options?: { readonly namespace?: string | undefined }): Promise<E[]>;
  lookup(index: string, value: string): Promise<E[]>;
}

export interface Watch<E> extends WatchReader<E>, AsyncDisposable {
  /** Resolves when the objects are in and the stream is open. Rejects if the watch is stopped before that. */
  readonly ready: Promise<void>;
  stop(): Promise<void>;
}

export function readerOf(informer: Informer, subscriber: Subscriber): WatchReader<StoredObject> {
  return {
    get: (key) => readOne(informer, key),
    list: async ({ namespace } = {}) => (await readAll(informer, namespace)).sort(byKey),
    async lookup(index, value) {
      const indexer = informer.subscribers.indexer(index, (other) => other === subscriber);
      if (!indexer)
        throw new Error(`the watch of ${informer.scope.toString()} has no index "${index}"; declare it under indexes`);
      return readIndex(informer, indexer, value);
    },
  };
}

/** A watch that stands alone, outside any controller. */
export function startWatch(
  cache: Cache,
  kind: KindRef,
  options: WatchOptions<StoredObject, false, never>,
): Watch<StoredObject> {
  const { indexes, onChange, onError = (error) => process.emitWarning(error) } = options;
  const ready = deferred();
  ready.promise.catch(() => {}); // Nobody has to wait for it.
  let stopped = false;
  const report = (error: Error) => {
    try {
      onError(error);
    } catch (thrown) {
      process.emitWarning(toError(thrown));
    }
  };
  const handle = async (change: Change) => {
    try {
      await onChange?.(change);
    } catch (thrown) {
      report(failure("a handler", change.object, thrown));
    }
  };
  const subscriber: Subscriber = {
    indexes,
    onError: report,
    // A watch that is shared replays its objects at once, before the caller has the handle that a handler may use.
    onChange: (change) => onChange && queueMicrotask(() => void (stopped || handle(change))),
    onHealth: (health) => ("error" in health ? report(health.error) : ready.resolve()),
    onStop() {
      stopped = true;
      ready.reject(new Error(`the watch of ${kind.kind} was stopped before it was ready`));
    },
  };
  const subscription = cache.subscribe(new WatchScope(kind, options), subscriber);
  const stop = () => {
    subscriber.onStop?.();
    return subscription.release();
  };
  return { ...readerOf(subscription.informer, subscriber), ready: ready.promise, stop, [Symbol.asyncDispose]: stop };
}
