import type { Cluster } from "espalier";
import { Deployment, Event, Service } from "espalier/kinds";
import { Site } from "./operator.ts";

export const CLUSTERS = ["home", "eu-1", "us-1"] as const;

/** What a step works with. */
export interface Stage {
  /** Connections that share no cache with the operator, so what they read is what the servers hold. */
  readonly clusters: Readonly<Record<(typeof CLUSTERS)[number], Cluster>>;
  /** Waits until the operator has nothing left to do. */
  readonly settle: () => Promise<void>;
}

const SHOP = { name: "shop", namespace: "default" };
const IMAGE = "nginx:1.27";

/** They run in this order, and each throws if the servers do not hold what it expects. */
export const STEPS: Readonly<Record<string, (stage: Stage) => Promise<void>>> = {
  async "A Site converges in each cluster"({ clusters, settle }) {
    const wanted = Object.values(clusters).map((cluster, index) => ({ cluster, replicas: index + 1 }));
    for (const { cluster, replicas } of wanted) {
      await cluster.live.apply(Site.of({ metadata: SHOP, spec: { image: IMAGE, replicas } }));
    }
    await settle();
    for (const { cluster, replicas } of wanted) {
      const shop = await readShop(cluster);
      const served = shop.service !== undefined && shop.address === shop.service;
      show(cluster, describe(shop), shop.image === IMAGE && shop.replicas === replicas && served);
    }
  },

  async "A tampered child is repaired"({ clusters: { "eu-1": eu }, settle }) {
    const tampered = await eu.live.patch(Deployment.partial({ metadata: SHOP }), {
      type: "json",
      body: [{ op: "replace", path: "/spec/template/spec/containers/0/image", value: "intruder:latest" }],
    });
    const image = tampered.spec?.template.spec?.containers[0]?.image;
    show(eu, `somebody sets the Deployment's image to ${image}`, image !== IMAGE);
    await settle();
    const shop = await readShop(eu);
    show(eu, describe(shop), shop.image === IMAGE);
  },

  async "An unwanted child is removed"({ clusters: { "us-1": us }, settle }) {
    const site = await us.live.patch(Site.partial({ metadata: SHOP }), {
      type: "merge",
      body: { spec: { exposed: false } },
    });
    show(us, `the Site now has exposed: ${site.spec.exposed}`, !site.spec.exposed);
    await settle();
    const shop = await readShop(us);
    show(us, describe(shop), shop.image === IMAGE && shop.service === undefined && shop.address === undefined);
  },

  async "A deletion is reported with its cluster's name"({ clusters: { home, "eu-1": eu }, settle }) {
    show(eu, "the Site is deleted", await eu.live.delete(Site.partial({ metadata: SHOP })));
    await settle();
    const events = await home.live.list(Event, { fieldSelector: "reason=SiteDeleted" });
    const reports = events.map(({ message }) => `Event "${message}"`).join(", ");
    show(home, reports || "no Event", reports === `Event "shop left ${eu.name}"`);
  },
};

async function readShop({ live }: Cluster) {
  const [site, deployment, service] = await Promise.all([
    live.get(Site, SHOP),
    live.get(Deployment, SHOP),
    live.get(Service, SHOP),
  ]);
  return {
    image: deployment?.spec?.template.spec?.containers[0]?.image,
    replicas: deployment?.spec?.replicas,
    service: service?.spec?.clusterIP,
    address: site?.status?.address,
  };
}

function describe({ image, replicas, service, address }: Awaited<ReturnType<typeof readShop>>): string {
  return [
    image ? `Deployment ${replicas} x ${image}` : "no Deployment",
    service ? `Service ${service}` : "no Service",
    address ? `status.address ${address}` : "no status.address",
  ].join(", ");
}

function show(cluster: Cluster, seen: string, expected: boolean): void {
  if (!expected) throw new Error(`not as expected in cluster "${cluster.name}": ${seen}`);
  console.log(`   ${cluster.name}  ${seen}`);
}
