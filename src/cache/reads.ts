import { byKey, type ObjectKey } from "../api/key.ts";
import type { StoredObject } from "../api/object.ts";
import type { Informer } from "./informer.ts";
import { now } from "./overlay.ts";
import { type Indexer, indexValues } from "./store.ts";

// Reads within one watch's scope. Each asks the server for whatever the watch cannot vouch for.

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

export async function readAll(informer: Informer, namespace?: string): Promise<StoredObject[]> {
  const store = (await isSure(informer, namespace)) ? informer.overlay.store : (await informer.fetch()).store;
  return store.all(namespace);
}

export async function readIndex(informer: Informer, indexer: Indexer, value: string): Promise<StoredObject[]> {
  if (await isSure(informer)) return informer.overlay.store.lookup(indexer, value).sort(byKey);
  const { store } = await informer.fetch();
  return store.all().filter((object) => indexValues(indexer(object)).includes(value));
}

/** Clears up the doubts that stand now, and says whether that worked. */
async function isSure(informer: Informer, namespace?: string): Promise<boolean> {
  const doubts = () =>
    informer.overlay.doubts().filter((key) => namespace === undefined || key.namespace === namespace);
  // A second round is for news that came during the first.
  for (let round = 0; informer.serving; round++) {
    const keys = doubts();
    if (keys.length === 0) return true;
    if (round === 2) break;
    if (keys.length > FEW_DOUBTS) await resolve(informer, keys);
    else await Promise.all(keys.map((key) => resolve(informer, [key], key)));
  }
  return false;
}

async function resolve(informer: Informer, keys: readonly ObjectKey[], only?: ObjectKey) {
  const began = now();
  const { store, version } = await informer.fetch(only);
  if (informer.serving) {
    for (const key of keys) informer.overlay.learn(key, { type: "known", object: store.get(key), version }, began);
  }
  return store;
}
