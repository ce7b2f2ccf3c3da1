import { type Client, createOrMergePatch, type KubeObject } from "../index.ts";
import { ConfigMap } from "../kinds/index.ts";
import { identifier, type Ref, refTo, without } from "./inventory.ts";
import type { BundleKey } from "./publish.ts";

// Contract: the objects that a component writes straight to the source cluster are listed in a ConfigMap before the
// first write. One that the component drops is deleted only if it is listed there and bears the component's mark.

const MARK = "espalier.dev/component";
const KEY = "objects.json";
const identify = identifier();

export interface RuntimeConfig {
  readonly object: KubeObject;
  readonly mutate?: ((draft: never) => unknown) | undefined;
}

export async function deployRuntime(client: Client, component: BundleKey, configs: readonly RuntimeConfig[]) {
  const wanted = configs.map(({ object }) => refTo(object));
  const dropped = without(await recorded(client, component), wanted, identify);
  if (wanted.length + dropped.length === 0) return;
  await record(client, component, [...wanted, ...dropped]);
  const uids = new Set<string>();
  for (const { object, mutate } of configs) {
    const { object: stored } = await createOrMergePatch(client, object, async (draft) => {
      await mutate?.(draft as never);
      (draft.metadata.annotations ??= {})[MARK] ??= markOf(component);
    });
    uids.add(stored.metadata.uid);
  }
  if (dropped.length === 0) return;
  for (const ref of dropped.toReversed())
    await remove(client, ref, (mark, uid) => mark === markOf(component) && !uids.has(uid));
  await record(client, component, wanted);
}

/** What the configs name goes even without a mark, as Gardener leaves none. What another component has marked stays. */
export async function destroyRuntime(client: Client, component: BundleKey, configs: readonly RuntimeConfig[]) {
  const named = configs.map(({ object }) => refTo(object));
  const dropped = without(await recorded(client, component), named, identify);
  for (const ref of named) await remove(client, ref, (mark = markOf(component)) => mark === markOf(component));
  for (const ref of dropped) await remove(client, ref, (mark) => mark === markOf(component));
  await record(client, component, []);
}

async function remove(client: Client, ref: Ref, mayGo: (mark: string | undefined, uid: string) => boolean) {
  const scope = await client.scopeOf(ref);
  // A config that lacked its namespace was recorded, and never written.
  if (!scope || (scope === "Namespaced" && !ref.namespace)) return;
  const object = await client.get(ref, ref);
  if (object && mayGo(object.metadata.annotations?.[MARK], object.metadata.uid)) await client.delete(object);
}

function markOf({ namespace, name }: BundleKey): string {
  return `${namespace}/${name}`;
}

function keyOf({ namespace, name }: BundleKey): BundleKey {
  return { namespace, name: `managedresource-${name}-runtime` };
}

async function recorded(client: Client, component: BundleKey): Promise<Ref[]> {
  const map = await client.get(ConfigMap, keyOf(component));
  try {
    const refs = map ? (JSON.parse(map.data?.[KEY] ?? "") as Ref[]) : [];
    if (refs.every(({ apiVersion, kind, name }) => apiVersion && kind && name)) return refs;
  } catch {
    // Reported below, like any other wrong shape.
  }
  throw new Error(`ConfigMap "${markOf(keyOf(component))}" has no list of objects under ${KEY}; mend it or delete it`);
}

async function record(client: Client, component: BundleKey, refs: readonly Ref[]): Promise<void> {
  const map = ConfigMap.of({ metadata: keyOf(component) });
  if (refs.length === 0) await client.delete(map);
  else await createOrMergePatch(client, map, (draft) => (draft.data = { [KEY]: JSON.stringify(refs) }));
}
