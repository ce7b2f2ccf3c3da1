import { test } from "vitest";
import type { AzureEmulator } from "../../../src/testing/index.ts";
import { slow } from "../../harness/slow.ts";
import { terraformObjects } from "../../infrastructure/harness.ts";
import { PATIENCE, type Settings, network, putUsersResources, sharedVnet, usersAddress } from "./harness.ts";

const workers = "10.250.0.0/24";
const plan =
  "/subscriptions/11111111-1111-4111-8111-111111111111/resourceGroups/users/providers/Microsoft.Network/ddosProtectionPlans/plan";
const zones = [
  { name: 1, cidr: workers, natGateway: { enabled: true, ipAddresses: [usersAddress("a")] } },
  { name: 2, cidr: "10.250.1.0/24", natGateway: { enabled: true, idleConnectionTimeoutMinutes: 30 } },
  { name: 3, cidr: "10.250.2.0/24", serviceEndpoints: ["Microsoft.Sql"] },
];

const LAYOUTS: Record<string, Settings> = {
  "an availability set and a zone-redundant NAT": {
    networks: { workers, natGateway: { enabled: true, sku: "StandardV2" } },
  },
  "one subnet with a NAT, endpoints, an identity and a DDoS plan": {
    zoned: true,
    identity: { name: "nodes", resourceGroup: "users", acrAccess: true },
    networks: {
      vnet: { cidr: "10.250.0.0/16", ddosProtectionPlanID: plan },
      workers,
      serviceEndpoints: ["Microsoft.Storage"],
      natGateway: { enabled: true, zone: 1 },
    },
  },
  "the user's VNet and addresses": {
    zoned: true,
    networks: {
      vnet: sharedVnet,
      workers,
      natGateway: {
        enabled: true,
        zone: 1,
        ipAddresses: ["a", "b"].map((name) => ({ ...usersAddress(name), zone: 1 })),
      },
    },
  },
  "three zones": { zoned: true, networks: { vnet: { cidr: "10.250.0.0/16" }, zones } },
  "zones in the user's VNet": { zoned: true, networks: { vnet: sharedVnet, zones: zones.slice(1) } },
};

/** What the provider spells out, and Azure takes for granted where it is left out. */
const IMPLIED: Record<string, unknown> = {
  protectionMode: "VirtualNetworkInherited",
  privateEndpointVNetPolicies: "Disabled",
  defaultOutboundAccess: true,
  sharingScope: "",
};

/** Without tags, ETags, empty values and implied ones. */
function essence(azure: AzureEmulator): unknown {
  const isEmpty = (value: unknown) => typeof value === "object" && Object.keys(value ?? {}).length === 0;
  return JSON.parse(JSON.stringify(azure.resources()), (key, value: unknown) => {
    if (key === "tags" || key === "etag" || isEmpty(value) || IMPLIED[key] === value) return undefined;
    if (key === "publicIpAddresses") return (value as { id: string }[]).map(({ id }) => id).sort();
    return key === "subnets" ? (value as { id: string }[]).map(({ id }) => id).sort() : value;
  });
}

test.runIf(slow).concurrent.for(Object.keys(LAYOUTS))(
  "both strategies leave the same resources and status for %s, and Terraform's delete leaves only the user's",
  PATIENCE,
  async (name, context) => {
    const { expect } = context;
    const settings = LAYOUTS[name]!;
    const terraform = await network(context, { workloadIdentity: !!settings.identity });
    const flow = await network(context, { strategy: "flow", namespace: terraform.namespace });
    for (const each of [terraform, flow]) putUsersResources(each);
    const before = essence(terraform.azure);
    if (!settings.zoned) {
      // The flow only keeps a set that stands.
      await flow.seed(settings, {
        providerStatus: { availabilitySets: [{ countFaultDomains: 2, countUpdateDomains: 2 }] },
      });
    }

    const [byTerraform, byFlow] = await Promise.all([terraform.build(settings), flow.build(settings)]);
    expect([byTerraform.state, byFlow.state]).toMatchObject([{ terraformState: {} }, { kind: "InfrastructureState" }]);
    expect(byTerraform.providerStatus).toEqual(byFlow.providerStatus);
    expect(byTerraform.egressCIDRs).toEqual(byFlow.egressCIDRs);
    const linked = terraform.azure
      .resources()
      .filter(({ properties }) => properties?.["ipAddress"] && properties["natGateway"]);
    expect(byTerraform.egressCIDRs).toEqual(
      linked.map(({ properties }) => `${String(properties?.["ipAddress"])}/32`).sort(),
    );
    expect.soft(essence(terraform.azure)).toEqual(essence(flow.azure));

    expect(await terraform.remove()).toBe("gone");
    expect(essence(terraform.azure)).toEqual(before);
    expect(await terraformObjects(terraform.admin, terraform.namespace)).toEqual([]);
  },
);
