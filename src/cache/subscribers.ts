import { formatKey } from "../api/key.ts";
import type { StoredObject } from "../api/object.ts";
import { messageOf, toError } from "../support/errors.ts";
import type { Authorship, Change, Subscriber } from "./change.ts";
import type { Indexer, Store } from "./store.ts";
import type { WatchHealth } from "./watch-loop.ts";

/** The users of one watch. Whatever the code of one of them throws is reported to it, and reaches no other. */
export class Subscribers {
  readonly #indexers = new Map<Subscriber, Map<string, Indexer>>();
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  get size(): number {
    return this.#indexers.size;
  }

  add(subscriber: Subscriber): void {
    const indexers = new Map<string, Indexer>();
    for (const [name, index] of Object.entries(subscriber.indexes ?? {})) {
      const indexer: Indexer = (object) =>
        guarded(subscriber, `the index "${name}"`, object, () => copyOf(index(object)));
      this.#store.addIndex(indexer);
      indexers.set(name, indexer);
    }
    this.#indexers.set(subscriber, indexers);
  }

  remove(subscriber: Subscriber): void {
    for (const indexer of this.#indexers.get(subscriber)?.values() ?? []) this.#store.removeIndex(indexer);
    this.#indexers.delete(subscriber);
  }

  /** The index of that name, from the first subscriber that has one and is wanted. */
  indexer(name: string, wanted: (subscriber: Subscriber) => boolean): Indexer | undefined {
    for (const [subscriber, indexers] of this.#indexers) {
      if (indexers.has(name) && wanted(subscriber)) return indexers.get(name);
    }
    return undefined;
  }

  changed(changes: readonly Change[], author?: Authorship, only?: Subscriber): void {
    // A copy, because one that joins during the loop has been told of this state already.
    const subscribers = only ? [only] : [...this.#indexers.keys()];
    for (const change of changes) {
      for (const subscriber of subscribers) {
        if (!this.#indexers.has(subscriber)) continue;
        guarded(subscriber, "a handler", change.object, () => subscriber.onChange(change, author));
      }
    }
  }

  health(health: WatchHealth): void {
    for (const subscriber of this.#indexers.keys()) {
      try {
        subscriber.onHealth(health);
      } catch (thrown) {
        subscriber.onError(toError(thrown));
      }
    }
  }

  stopped(): void {
    for (const subscriber of this.#indexers.keys()) subscriber.onStop?.();
  }

  transformFailed(object: StoredObject, thrown: unknown): void {
    for (const subscriber of this.#indexers.keys()) subscriber.onError(failure("the transform", object, thrown));
  }
}

/** Whatever is neither text nor a list throws here, and not halfway through a change to the store. */
function copyOf(values: ReturnType<Indexer>): ReturnType<Indexer> {
  return typeof values === "string" || values === undefined ? values : [...(values ?? [])];
}

function guarded<T>(subscriber: Subscriber, what: string, object: StoredObject, run: () => T): T | undefined {
  try {
    return run();
  } catch (thrown) {
    subscriber.onError(failure(what, object, thrown));
    return undefined;
  }
}

export function failure(what: string, object: StoredObject, thrown: unknown): Error {
  const about = `${object.kind} "${formatKey(object.metadata)}"`;
  return new Error(`${what} threw on ${about}: ${messageOf(thrown)}`, { cause: thrown });
}
