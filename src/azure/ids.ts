export const TYPES = {
  group: "Microsoft.Resources/resourceGroups",
  vnet: "Microsoft.Network/virtualNetworks",
  subnet: "Microsoft.Network/virtualNetworks/subnets",
  routeTable: "Microsoft.Network/routeTables",
  securityGroup: "Microsoft.Network/networkSecurityGroups",
  address: "Microsoft.Network/publicIPAddresses",
  nat: "Microsoft.Network/natGateways",
  availabilitySet: "Microsoft.Compute/availabilitySets",
  identity: "Microsoft.ManagedIdentity/userAssignedIdentities",
} as const;

export function groupId(subscription: string, name: string): string {
  return `/subscriptions/${subscription}/resourceGroups/${name}`;
}

export function resourceId(group: string, type: string, name: string): string {
  return `${group}/providers/${type}/${name}`;
}

/** A part that the id does not reach is empty. `name` is the top resource's, and `child` is a subnet's. */
export function parseId(id: string): Record<"subscription" | "group" | "type" | "name" | "child", string> {
  const [, , subscription = "", , group = "", , provider, kind, name = "", childKind, child = ""] = id.split("/");
  const type = provider ? [provider, kind, childKind].filter(Boolean).join("/") : TYPES.group;
  return { subscription, group, type, name, child };
}

export function nameOf(id: string): string {
  return id.slice(id.lastIndexOf("/") + 1);
}

/** Azure ignores case in ids and names, and does not always return the case that it was given. */
export function same(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}

/** Whether `id` is `ancestor` or lies below it, by whole segments. */
export function isWithin(id: string, ancestor: string): boolean {
  return `${id}/`.toLowerCase().startsWith(`${ancestor}/`.toLowerCase());
}

/** `West Europe` and `westeurope` are one place. */
export function sameLocation(a: string | undefined, b: string): boolean {
  return same(a?.replaceAll(" ", ""), b.replaceAll(" ", ""));
}
