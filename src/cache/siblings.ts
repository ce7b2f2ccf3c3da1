import type { ObjectKey } from "../api/key.ts";
import type { StoredObject } from "../api/object.ts";
import { isNewer } from "../api/resource-version.ts";
import type { Labels } from "../api/selector.ts";
import type { News, Overlay } from "./overlay.ts";
import type { WatchScope } from "./scope.ts";

/** One of the watches of a kind in a cluster. */
interface Sibling {
  readonly scope: WatchScope;
  readonly overlay: Overlay;
  readonly listed: boolean;
  readonly serving: boolean;
  learn(key: ObjectKey, news: News, began: number): void;
  learnObject(object: StoredObject, began: number): void;
}

/** What one watch has seen of a key. */
interface Sighting {
  readonly key: ObjectKey;
  readonly version: string;
  /** Nothing if the object has gone from the watch. */
  readonly entry: StoredObject | undefined;
  /** The object's own, if they are known. A transform may have dropped those of the entry. */
  readonly labels?: Labels | undefined;
  /** Whether it comes from the watch's first list. */
  readonly initial?: boolean;
}

/** An event may be older than anything that a sibling knows, so only versions can order it. */
const LONG_AGO = 0;

/** A change that one watch reports wakes a reconcile, which must not then read the state before it from another. */
export function tellSiblings(from: Sibling, siblings: Iterable<Sibling>, sighting: Sighting): void {
  const { key, version, entry, labels, initial } = sighting;
  for (const sibling of siblings) {
    const { overlay, scope } = sibling;
    // Watches that start together would otherwise pour their whole lists into each other.
    if (sibling === from || (initial && !sibling.listed) || !isNewer(version, overlay.version)) continue;
    const absent = entry ? labels && !scope.labels.matches(labels) : from.scope.exhaustive;
    // A doubt costs a request, so a sibling is spared it when an object that it never held leaves another's scope.
    const stranger = !entry && sibling.serving && !overlay.store.get(key) && overlay.isSure(key);
    if (entry && from.scope.full) sibling.learnObject(entry, LONG_AGO);
    else if (absent) sibling.learn(key, { type: "known", object: undefined, version }, LONG_AGO);
    else if (!stranger) sibling.learn(key, { type: "doubt", version }, LONG_AGO);
  }
}
