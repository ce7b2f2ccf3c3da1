import type { Collection } from "../arm/client.ts";
import { configurationProblem } from "../error-codes.ts";
import { TYPES, sameLocation } from "../ids.ts";
import type { Place } from "../layout.ts";
import { type Work, converge } from "./converge.ts";
import { desiredVnet } from "./desired.ts";

/** Every other write waits for this task, and it saves the group's id first. So a delete knows of each write. */
export async function ensureGroup(work: Work, save: () => Promise<void>): Promise<void> {
  const { client, layout, inventory } = work;
  await converge(work, client.groups, layout.group.id, async (current) => {
    checkLocation(work, layout.group, current);
    inventory.add(layout.group.id);
    await save();
    return current ?? { location: layout.region };
  });
}

export async function ensureVnet(work: Work): Promise<void> {
  const { client, layout, inventory, signal } = work;
  const { vnet, region } = layout;
  if (vnet.own) {
    await converge(work, client.vnets, vnet.id, (current) => {
      checkLocation(work, vnet, current);
      return desiredVnet(current, region, vnet.cidr, vnet.ddosPlan);
    });
    return;
  }
  const current = await client.vnets.get(vnet.id, signal);
  if (!current) throw missing("networks.vnet", vnet);
  checkLocation(work, vnet, current);
  inventory.note(`ids|${TYPES.vnet}`, vnet.id);
}

/** For the route table and the security group, whose content is the cloud controller's. */
export async function ensureExists(
  work: Work,
  collection: Collection<{ location?: string }>,
  place: Place,
): Promise<void> {
  await converge(work, collection, place.id, (current) => {
    checkLocation(work, place, current);
    return current ?? { location: work.layout.region };
  });
}

export async function ensureAvailabilitySet(work: Work): Promise<void> {
  const { availabilitySet: set, region } = work.layout;
  if (!set) return;
  const properties = {
    platformFaultDomainCount: set.countFaultDomains,
    platformUpdateDomainCount: set.countUpdateDomains,
  };
  await converge(
    work,
    work.client.availabilitySets,
    set.id,
    (current) => current ?? { location: region, sku: { name: "Aligned" }, properties },
  );
}

/** Returns its client id. */
export async function readIdentity({
  client,
  layout: { identity },
  inventory,
  signal,
}: Work): Promise<string | undefined> {
  if (!identity) return undefined;
  const found = await client.identities.get(identity.id, signal);
  const { clientId } = (found?.properties ?? {}) as { clientId?: string };
  if (!clientId) throw missing("identity", identity);
  inventory.note("managed_identity_id", identity.id);
  inventory.note("managed_identity_client_id", clientId);
  return clientId;
}

function missing(field: string, { id }: Place): Error {
  return configurationProblem(`spec.providerConfig.${field}: ${id} does not exist`);
}

function checkLocation({ layout: { region } }: Work, { id }: Place, current: { location?: string } | undefined): void {
  if (!current || sameLocation(current.location, region)) return;
  throw configurationProblem(`spec.region: is ${region}, but ${id} is in ${current.location}`);
}
