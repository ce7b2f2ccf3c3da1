import type { Context } from "../index.ts";
import type { Delivery } from "./applier.ts";
import { identifier, inventoryOf, type Ref, refTo } from "./inventory.ts";
import type { Library } from "./library.ts";
import { ManagedResource } from "./managed-resource.ts";
import { isOn } from "./names.ts";
import { classOf, finalizerFor, place, type Routes } from "./placement.ts";
import { planOf } from "./plan.ts";
import type { Heir } from "./prune.ts";

interface Shop {
  readonly routes: Routes;
  readonly library: Library;
  readonly namespace: string | undefined;
}

/** Finds the other bundle of a cluster that wants an object. It reads theirs only when it is first asked. */
export function heirFinder(shop: Shop, ctx: Context, delivery: Delivery, cluster: string) {
  let heirs: Promise<Map<string, Heir>> | undefined;
  const identify = identifier(delivery.spec.equivalences);
  const { origin: us, target } = delivery;

  const isSibling = (other: ManagedResource) => {
    const { namespace, name, deletionTimestamp } = other.metadata;
    if ((namespace === us.namespace && name === us.name) || deletionTimestamp) return false;
    if (isOn(other.metadata, "ignore") || !finalizerFor(shop.routes, classOf(other))) return false;
    const placement = place(shop.routes, ctx.fleet, other);
    return "cluster" in placement && placement.cluster === cluster;
  };

  const find = async () => {
    const found = new Map<string, Heir>();
    for (const other of (await ctx.client.list(ManagedResource, { namespace: shop.namespace })).filter(isSibling)) {
      const recorded = new Set(inventoryOf(other).map(identify));
      const contents = await shop.library.read(other, ctx).catch(() => undefined);
      const plan = await planOf(contents?.manifests ?? [], identify, (kind) => target.scopeOf(kind));
      // What cannot be read may well still be wanted.
      const isWhole = contents?.problems.length === 0 && plan.problems.length === 0;
      const origin = { clusterId: us.clusterId, namespace: other.metadata.namespace, name: other.metadata.name };
      for (const id of [...plan.wanted.map((object) => identify(refTo(object))), ...(isWhole ? [] : recorded)]) {
        if (!found.get(id)?.hasRecorded) found.set(id, { origin, hasRecorded: recorded.has(id) });
      }
    }
    return found;
  };
  return async (ref: Ref) => (await (heirs ??= find())).get(identify(ref));
}
