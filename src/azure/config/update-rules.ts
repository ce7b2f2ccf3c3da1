import { z } from "zod";
import { contains } from "../../support/cidr.ts";
import { MIGRATED_ZONE } from "../api.ts";
import { nameOf, parseId, same } from "../ids.ts";
import { isOwnSubnet } from "../layout.ts";
import type { RecordedStatus } from "../status.ts";
import type { Problem } from "./problems.ts";
import type { Config } from "./schema.ts";
import type { Surroundings } from "./shoot.ts";

/** Holds the fields that cannot change, as of the last success. Flow state has it under the same key, for a restore. */
export const BUILT = "espalier.dev/azure-built";

const text = z.string().optional();
const builtSchema = z.object({
  zoned: z.boolean().optional(),
  vnet: z.object({ name: text, resourceGroup: text, cidr: text }).optional(),
  /** One with no zone is the single subnet. */
  subnets: z.array(z.object({ zone: z.int().optional(), cidr: text, natSku: text })),
});

/** What stands in Azure. A range, `zoned` or `vnet` that is missing is unknown, and so is the name of a VNet that has only a group. */
export type Built = z.output<typeof builtSchema>;

/** What is read here of the flow's state. */
interface Recorded {
  readonly managedItems: readonly { readonly id: string }[];
  readonly data: Readonly<Record<string, string>>;
}

export function builtFrom({ zoned, networks }: Config): Built & { vnet: object } {
  const { vnet: { name, resourceGroup, cidr } = {}, workers, zones = [], natGateway } = networks;
  const natSku = natGateway?.enabled ? (natGateway.sku ?? "Standard") : undefined;
  return {
    zoned,
    vnet: name ? { name, resourceGroup } : { cidr: cidr ?? workers },
    subnets:
      zones.length > 0 ? zones.map((zone) => ({ zone: zone.name, cidr: zone.cidr })) : [{ cidr: workers, natSku }],
  };
}

/** From our own record or, for an object that another controller built, from its provider status or its inventory. */
export function readBuilt(
  annotation: string | undefined,
  status: RecordedStatus,
  state: Recorded,
  base: string,
): Built | undefined {
  return fromRecord(annotation) ?? fromRecord(state.data[BUILT]) ?? fromStatus(status) ?? fromInventory(state, base);
}

function fromRecord(record = ""): Built | undefined {
  try {
    return builtSchema.parse(JSON.parse(record));
  } catch {
    return undefined;
  }
}

function fromStatus({ zoned = false, networks }: RecordedStatus): Built | undefined {
  const { vnet: { name, resourceGroup } = {}, subnets = [], layout } = networks ?? {};
  if (subnets.length === 0) return undefined;
  return {
    zoned,
    // Gardener's early flow reports the group in place of the name.
    vnet: resourceGroup ? { resourceGroup, ...(name !== resourceGroup && { name }) } : {},
    subnets: layout === "MultipleSubnet" ? subnets.map(({ zone }) => ({ zone: Number(zone) })) : [{}],
  };
}

/** The subnets' names tell the zones. Not the VNet: that is what the inventory is checked against. */
function fromInventory({ managedItems, data }: Recorded, base: string): Built | undefined {
  const ids = managedItems.map(({ id }) => id).filter((id) => parseId(id).child && isOwnSubnet(base, nameOf(id)));
  if (ids.length === 0) return undefined;
  return {
    subnets: ids.map((id) => {
      const zone = /-z(\d+)$/i.exec(id)?.[1] ?? data[MIGRATED_ZONE];
      return zone === undefined ? {} : { zone: Number(zone) };
    }),
  };
}

/** The changes that would destroy or strand what stands. */
export function* updateProblems(config: Config, before: Built): Iterable<Problem> {
  const now = builtFrom(config);
  const { vnet = now.vnet } = before;
  if (before.zoned !== undefined && now.zoned !== before.zoned) yield ["zoned", `cannot change from ${before.zoned}`];
  for (const field of ["name", "resourceGroup"] as const) {
    const unknown = vnet.resourceGroup && !vnet[field];
    if (unknown || same(now.vnet[field], vnet[field])) continue;
    yield [`networks.vnet.${field}`, `cannot change from ${vnet[field] ?? "unset"}`];
  }
  if (vnet.cidr && now.vnet.cidr && !contains(now.vnet.cidr, vnet.cidr)) {
    yield ["networks.vnet.cidr", `may only grow, so it must contain ${vnet.cidr}`];
  }
  const single = now.subnets.find(({ zone }) => zone === undefined);
  for (const { zone, cidr, natSku } of before.subnets) {
    if (zone === undefined) {
      if (cidr && !now.subnets.some((subnet) => subnet.cidr === cidr)) {
        yield single
          ? ["networks.workers", `cannot change from ${cidr}`]
          : ["networks.zones", `one zone must take over the workers' range, ${cidr}`];
      }
      if (natSku && single?.natSku && single.natSku !== natSku)
        yield ["networks.natGateway.sku", `cannot change from ${natSku}`];
      continue;
    }
    if (single) {
      yield ["networks.workers", "zones cannot become a single subnet again"];
      return;
    }
    const index = now.subnets.findIndex((subnet) => subnet.zone === zone);
    if (index < 0) yield ["networks.zones", `zone ${zone} cannot be removed`];
    else if (cidr && now.subnets[index]?.cidr !== cidr)
      yield [`networks.zones[${index}].cidr`, `cannot change from ${cidr}`];
  }
}

/** A zone that stands may stay after the CloudProfile has withdrawn it. A profile without regions rules out none. */
export function* zoneProblems(
  { networks }: Config,
  before: Built | undefined,
  { cloudProfile }: Surroundings,
  region: string,
): Iterable<Problem> {
  const regions = cloudProfile?.spec?.regions;
  if (!regions?.length) return;
  const offered = regions.find(({ name }) => name === region)?.zones?.map(({ name }) => name) ?? [];
  for (const [index, { name }] of (networks.zones ?? []).entries()) {
    if (offered.includes(String(name)) || before?.subnets.some(({ zone }) => zone === name)) continue;
    yield [`networks.zones[${index}].name`, `the CloudProfile offers no zone ${name} in ${region}`];
  }
}
