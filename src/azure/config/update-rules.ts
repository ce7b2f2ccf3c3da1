import { z } from "zod";
import { contains } from "../../support/cidr.ts";
import { same } from "../ids.ts";
import type { RecordedStatus } from "../status.ts";
import type { Problem } from "./problems.ts";
import type { Config } from "./schema.ts";
import type { Surroundings } from "./shoot.ts";

/** Holds the fields that cannot change, as of the last success. The provider status has no ranges. */
export const BUILT = "espalier.dev/azure-built";

const text = z.string().optional();
const builtSchema = z.object({
  zoned: z.boolean(),
  vnet: z.object({ name: text, resourceGroup: text, cidr: text }),
  /** One with no zone is the single subnet. */
  subnets: z.array(z.object({ zone: z.int().optional(), cidr: text, natSku: text })),
});

/** What stands in Azure. A range that is missing is unknown. */
export type Built = z.output<typeof builtSchema>;

export function builtFrom({ zoned, networks }: Config): Built {
  const { vnet: { name, resourceGroup, cidr } = {}, workers, zones = [], natGateway } = networks;
  const natSku = natGateway?.enabled ? (natGateway.sku ?? "Standard") : undefined;
  return {
    zoned,
    vnet: name ? { name, resourceGroup } : { cidr: cidr ?? workers },
    subnets:
      zones.length > 0 ? zones.map((zone) => ({ zone: zone.name, cidr: zone.cidr })) : [{ cidr: workers, natSku }],
  };
}

/** From the annotation or, for an object that another controller built, from its provider status. */
export function readBuilt(annotation: string | undefined, status: RecordedStatus): Built | undefined {
  try {
    return builtSchema.parse(JSON.parse(annotation ?? ""));
  } catch {
    const { vnet = {}, subnets = [], layout } = status.networks ?? {};
    if (subnets.length === 0) return undefined;
    return {
      zoned: status.zoned ?? false,
      vnet: vnet.resourceGroup ? vnet : {},
      subnets: layout === "MultipleSubnet" ? subnets.map(({ zone }) => ({ zone: Number(zone) })) : [{}],
    };
  }
}

/** The changes that would destroy or strand what stands. */
export function* updateProblems(config: Config, before: Built): Iterable<Problem> {
  const now = builtFrom(config);
  if (now.zoned !== before.zoned) yield ["zoned", `cannot change from ${before.zoned}`];
  for (const field of ["name", "resourceGroup"] as const) {
    if (same(now.vnet[field], before.vnet[field])) continue;
    yield [`networks.vnet.${field}`, `cannot change from ${before.vnet[field] ?? "unset"}`];
  }
  if (before.vnet.cidr && now.vnet.cidr && !contains(now.vnet.cidr, before.vnet.cidr)) {
    yield ["networks.vnet.cidr", `may only grow, so it must contain ${before.vnet.cidr}`];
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
