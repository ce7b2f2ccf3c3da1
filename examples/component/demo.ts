// node --import tsx examples/component/demo.ts
import { type Cluster, staticFleet } from "espalier";
import {
  ClusterRole,
  ClusterRoleBinding,
  ConfigMap,
  Deployment,
  Namespace,
  Secret,
  ServiceAccount,
} from "espalier/kinds";
import {
  ManagedResource,
  deployResourceConfigs,
  destroyResourceConfigs,
  managedResources,
  waitUntilDeleted,
} from "espalier/managed";
import { settled, startCluster } from "espalier/testing";
import { agent } from "./component.ts";

process.env["ESPALIER_LOG_LEVEL"] ??= "warn";

const INSTANCES = [
  { name: "agent", namespace: "garden", clusterType: "seed" },
  { name: "agent", namespace: "shoot--demo", clusterType: "shoot" },
] as const;

console.log("Starting two real control planes...");
// Deployments are deleted in the foreground, which takes the garbage collector.
await using seed = await startCluster({ garbageCollection: true });
await using shoot = await startCluster({ name: "shoot" });
for (const { namespace } of INSTANCES) await seed.cluster.live.create(Namespace.of({ metadata: { name: namespace } }));

// `kubeconfigSecrets()` gives each cluster this label: the namespace of the Secret that registers it.
shoot.cluster.relabel({ "espalier.dev/namespace": "shoot--demo" });
const fleet = staticFleet([shoot.cluster]);
const manager = managedResources({ cluster: seed.cluster, fleet, seedNamespaces: ["garden"], installCrds: true });
const stop = new AbortController();
const running = manager.run({ signal: stop.signal });
try {
  await manager.ready;
  const { live } = seed.cluster;
  for (const instance of INSTANCES) {
    await deployResourceConfigs(live, agent(instance.namespace, instance.clusterType), instance);
    // With nodes to run the agent's Pod, this would be waitUntilHealthy(live, instance).
    await settled(manager);
    await show(`Deployed for a ${instance.clusterType}`);
  }
  for (const instance of INSTANCES) {
    await destroyResourceConfigs(live, agent(instance.namespace, instance.clusterType), instance);
    await waitUntilDeleted(live, { ...instance, timeout: 60_000 });
  }
  if ((await show("Destroyed both")) > 0) process.exitCode = 1;
} finally {
  stop.abort();
  await running;
}

/** Prints the agent's objects in both clusters, and counts them. */
async function show(title: string): Promise<number> {
  const [inSeed, inShoot] = await Promise.all([objectsIn(seed.cluster), objectsIn(shoot.cluster)]);
  const list = (objects: string[]) => objects.map((object) => `\n      ${object}`).join("") || " nothing";
  console.log(`\n${title}\n   in the seed:${list(inSeed)}\n   in the shoot:${list(inShoot)}`);
  return inSeed.length + inShoot.length;
}

async function objectsIn({ live }: Cluster): Promise<string[]> {
  const found: string[] = [];
  const kinds = [ManagedResource, Secret, ConfigMap, Deployment, ServiceAccount, ClusterRole, ClusterRoleBinding];
  for (const { apiVersion, kind } of kinds) {
    const objects = (await live.scopeOf({ apiVersion, kind })) ? await live.list({ apiVersion, kind }) : [];
    for (const { metadata } of objects.filter((object) => object.metadata.name.includes("agent"))) {
      found.push(`${kind} ${[metadata.namespace, metadata.name].filter(Boolean).join("/")}`);
    }
  }
  return found;
}
