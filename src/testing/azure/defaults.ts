import { createHash } from "node:crypto";
import {
  ADDRESS,
  type Address,
  type AzureResource,
  IDENTITY,
  NAT,
  ROUTE_TABLE,
  SECURITY_GROUP,
  SUBNET,
  VNET,
  key,
  listIn,
} from "./resource.ts";
import type { Store } from "./store.ts";

const DEFAULTS: Readonly<Record<string, object>> = {
  [VNET]: { enableDdosProtection: false, virtualNetworkPeerings: [] },
  [SUBNET]: {
    delegations: [],
    serviceEndpoints: [],
    privateEndpointNetworkPolicies: "Disabled",
    privateLinkServiceNetworkPolicies: "Enabled",
  },
  [ROUTE_TABLE]: { disableBgpRoutePropagation: false, routes: [] },
  [SECURITY_GROUP]: { securityRules: [] },
  [ADDRESS]: {
    idleTimeoutInMinutes: 4,
    publicIPAddressVersion: "IPv4",
    publicIPAllocationMethod: "Dynamic",
    ipTags: [],
  },
  [NAT]: { idleTimeoutInMinutes: 4 },
};

/** What Azure keeps of a PUT: nothing of the old resource but what it assigned, and nothing read-only. */
export function withDefaults(store: Store, { id, type, parent }: Address, given: AzureResource): AzureResource {
  const sent = JSON.parse(JSON.stringify(given, (_, value: unknown) => value ?? undefined)) as AzureResource;
  const { location, zones, tags, sku } = sent;
  const properties: Record<string, unknown> = { ...DEFAULTS[type], ...sent.properties };
  for (const derived of ["provisioningState", "subnets", "ipConfigurations"]) delete properties[derived];

  // Derived from the id, so that two emulators agree, and from the count, so that a new resource gets new values.
  const hash = createHash("sha256")
    .update(`${key(id)} ${store.creations(id)}`)
    .digest();
  const assigned = store.find(id)?.body.properties;
  if (type === ADDRESS) {
    delete properties["natGateway"];
    properties["ipAddress"] =
      assigned?.["ipAddress"] ?? sent.properties?.["ipAddress"] ?? `198.18.${hash[0]}.${hash[1]}`;
  }
  if (type === IDENTITY) {
    for (const [index, field] of ["clientId", "principalId", "tenantId"].entries()) {
      const hex = hash.toString("hex", index, index + 16);
      properties[field] ??= assigned?.[field] ?? hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
    }
  }
  if (type === SUBNET) {
    const locations = [store.find(parent)?.body.location];
    const endpoints = listIn<{ service: string }>(properties["serviceEndpoints"]);
    properties["serviceEndpoints"] = endpoints.map(({ service }) => ({ service, locations }));
    return { properties };
  }
  return {
    ...(location && { location: location.toLowerCase().replaceAll(" ", "") }),
    ...(zones?.length && { zones }),
    ...(tags && { tags }),
    ...(sku && { sku: type === ADDRESS || type === NAT ? { tier: "Regional", ...sku } : sku }),
    properties,
  };
}
