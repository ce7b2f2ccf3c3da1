import { readFile } from "node:fs/promises";
import type { Cluster, Fleet } from "espalier";
import { Deployment, Event, Namespace, Secret, Service } from "espalier/kinds";
import { Site } from "./operator.ts";

export const CLUSTERS = ["home", "eu-1", "us-1"] as const;

type Name = (typeof CLUSTERS)[number];

/** What a step works with. */
export interface Stage {
  /** Connections that share no cache with the operator, so what they read is what the servers hold. */
  readonly clusters: Readonly<Record<Name, Cluster>>;
  readonly planes: Readonly<Record<Name, { readonly kubeconfig: string }>>;
  /** The operator's fleet. */
  readonly fleet: Fleet;
  /** Waits until the operator has nothing left to do. */
  readonly settle: () => Promise<void>;
}

const SHOP = { name: "shop", namespace: "default" };
const IMAGE = "nginx:1.27";

/** They run in this order, and each throws if the servers do not hold what it expects. */
export const STEPS: Readonly<Record<string, (stage: Stage) => Promise<void>>> = {
  async "A Site converges in each registered cluster"(stage) {
    const { home, "eu-1": eu, "us-1": us } = stage.clusters;
    await home.live.apply(Namespace.of({ metadata: { name: "fleet" } }));
    await register(stage, "eu-1");
    for (const [index, { live }] of [home, eu, us].entries()) {
      await live.apply(Site.of({ metadata: SHOP, spec: { image: IMAGE, replicas: index + 1 } }));
    }
    await stage.settle();
    await showServed(home, 1);
    await showServed(eu, 2);
    await showUnserved(us, "not registered");
  },

  async "A cluster joins while the operator runs"(stage) {
    await register(stage, "us-1");
    await showServed(stage.clusters["us-1"], 3);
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

  async "A cluster leaves while the operator runs"(stage) {
    const { home, "eu-1": eu } = stage.clusters;
    await home.live.delete(Secret.partial({ metadata: { name: eu.name, namespace: "fleet" } }));
    await stage.settle();
    show(home, `Secret ${eu.name} is deleted, and the fleet is ${namesIn(stage.fleet)}`, !stage.fleet.get(eu.name));
    const metadata = { ...SHOP, name: "blog" };
    await eu.live.apply(Site.of({ metadata, spec: { image: IMAGE } }));
    await stage.settle();
    await showUnserved(eu, "a new Site", metadata);
  },
};

async function register({ clusters: { home }, planes, fleet, settle }: Stage, name: Name): Promise<void> {
  const kubeconfig = await readFile(planes[name].kubeconfig, "utf8");
  await home.live.apply(
    Secret.of({ metadata: { name, namespace: "fleet" }, type: "solo.io/kubeconfig", stringData: { kubeconfig } }),
  );
  await settle();
  show(home, `Secret ${name} is created, and the fleet is ${namesIn(fleet)}`, fleet.get(name) !== undefined);
}

function namesIn(fleet: Fleet): string {
  return fleet
    .list()
    .map(({ name }) => name)
    .join(", ");
}

async function showServed(cluster: Cluster, replicas: number): Promise<void> {
  const shop = await readShop(cluster);
  const served = shop.service !== undefined && shop.address === shop.service;
  show(cluster, describe(shop), shop.image === IMAGE && shop.replicas === replicas && served);
}

async function showUnserved(cluster: Cluster, why: string, key = SHOP): Promise<void> {
  const shop = await readShop(cluster, key);
  show(cluster, `${why}: ${describe(shop)}`, shop.image === undefined && shop.address === undefined);
}

async function readShop({ live }: Cluster, key = SHOP) {
  const [site, deployment, service] = await Promise.all([
    live.get(Site, key),
    live.get(Deployment, key),
    live.get(Service, key),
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
