import { byKey, type ObjectKey } from "../api/key.ts";
import type { StoredObject } from "../api/object.ts";
import type { Caller } from "../client/api-server.ts";
import type { Informer } from "./informer.ts";
import { now } from "./overlay.ts";
import { type Indexer, indexValues, type Store } from "./store.ts";

// Reads within one watch's scope. Each asks the server for whatever the watch cannot vouch for.
// Without a caller, such a request ends with the watch.

/** Past this many keys in doubt, one list is cheaper than a request for each. */
const FEW_DOUBTS = 8;

/** `null` if the key is absent from the scope, and `undefined` if only the server can tell. */
export function peek(informer: Informer, key: ObjectKey): StoredObject | null | undefined {
  const { overlay } = informer;
  return informer.serving && overlay.isSure(key) ? (overlay.store.get(key) ?? null) : undefined;
}

export async function readOne(informer: Informer, key: ObjectKey): Promise<StoredObject | undefined> {
  if (!informer.scope.reaches(key)) return undefined;
  const known = peek(informer, key);
  if (known !== undefined) return known ?? undefined;
  return (await resolve(informer, [key], key)).get(key);
}

export async function readAll(informer: Informer, namespace?: string, caller?: Caller): Promise<StoredObject[]> {
  const known = await whenSure(informer, (store) => store.all(namespace), namespace, caller);
  return known ?? (await informer.fetch(undefined, caller)).store.all(namespace);
}

export async function readIndex(
  informer: Informer,
  indexer: Indexer,
  value: string,
  caller?: Caller,
): Promise<StoredObject[]> {
  const known = await whenSure(informer, (store) => store.lookup(indexer, value), undefined, caller);
  if (known) return known.sort(byKey);
  const { store } = await informer.fetch(undefined, caller);
  return store.all().filter((object) => indexValues(indexer(object)).includes(value));
}

/** Clears up the doubts that stand, if it can, and then reads with no wait in which a new one could arise. */
async function whenSure(
  informer: Informer,
  read: (store: Store) => StoredObject[],
  namespace: string | undefined,
  caller: Caller | undefined,
): Promise<StoredObject[] | undefined> {
  const { overlay } = informer;
  // A second round is for news that came during the first.
  for (let round = 0; informer.serving; round++) {
    const keys = overlay.doubts().filter((key) => namespace === undefined || key.namespace === namespace);
    if (keys.length === 0) return read(overlay.store);
    if (round === 2) break;
    if (keys.length > FEW_DOUBTS) await resolve(informer, keys, undefined, caller);
    else await Promise.all(keys.map((key) => resolve(informer, [key], key, caller)));
  }
  return undefined;
}

async function resolve(informer: Informer, keys: readonly ObjectKey[], only?: ObjectKey, caller?: Caller) {
  const began = now();
  const { store, version } = await informer.fetch(only, caller);
  if (informer.serving) {
    for (const key of keys) informer.learn(key, { type: "known", object: store.get(key), version }, began);
  }
  return store;
}
