import { withDefaults } from "./defaults.ts";
import { type Address, type AzureResource, SUBNET, VNET, addressOf, key, listIn } from "./resource.ts";
import { checkDelete, checkPut, checkRanges } from "./rules.ts";
import type { Entry, Store } from "./store.ts";

/** Replaces a resource, or throws and changes nothing. */
export function write(store: Store, address: Address, given: AzureResource): Entry {
  const parent = address.parent === undefined ? undefined : store.require(address.parent);
  const body = withDefaults(store, address, given);
  checkPut(store, address, body, address.type === SUBNET ? parent?.body.location : body.location);
  if (address.type === VNET) return writeVnet(store, address, body, given.properties?.["subnets"]);
  if (address.type === SUBNET && parent) {
    const others = store.below(parent).filter(({ id }) => key(id) !== key(address.id));
    checkRanges(parent.body, [...others, { id: address.id, body }]);
  }
  return store.set(address, body);
}

/** A list of subnets replaces those that exist. With no list they stay, as in API versions since 2023-09-01. */
function writeVnet(store: Store, address: Address, body: AzureResource, list: unknown): Entry {
  const existing = store.below(address);
  if (!list) {
    checkRanges(body, existing);
    return store.set(address, body);
  }
  const subnets = listIn<AzureResource>(list).map((subnet) => {
    const at = addressOf(`${address.id}/subnets/${subnet.name}`);
    return { id: at.id, at, body: withDefaults(store, at, subnet) };
  });
  const dropped = existing.filter(({ id }) => !subnets.some((subnet) => key(subnet.id) === key(id)));
  checkRanges(body, subnets);
  for (const subnet of dropped) checkDelete(store, subnet);
  for (const subnet of subnets) checkPut(store, subnet.at, subnet.body, body.location);
  for (const subnet of dropped) store.remove(subnet);
  const vnet = store.set(address, body);
  for (const subnet of subnets) store.set(subnet.at, subnet.body);
  return vnet;
}
