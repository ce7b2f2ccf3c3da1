import type { Cluster } from "espalier";
import type { InfrastructureConfig } from "espalier/azure";
import { Infrastructure, ShootCluster } from "espalier/infrastructure";
import { Namespace, Secret } from "espalier/kinds";

export const OPERATION = "gardener.cloud/operation";
export const KEY = { name: "network", namespace: "shoot--demo--eu" };

const providerConfig = {
  apiVersion: "azure.provider.extensions.gardener.cloud/v1alpha1",
  kind: "InfrastructureConfig",
  zoned: true,
  networks: {
    vnet: { cidr: "10.250.0.0/16" },
    zones: [
      { name: 1, cidr: "10.250.0.0/24", natGateway: { enabled: true } },
      { name: 2, cidr: "10.250.1.0/24", serviceEndpoints: ["Microsoft.Storage"] },
    ],
  },
} satisfies InfrastructureConfig;

/** Writes what Gardener would: a namespace, its Cluster, the credentials and the Infrastructure. */
export async function requestNetwork(
  { live }: Cluster,
  credentials: Readonly<Record<string, string>>,
  operation: "reconcile" | "wait-for-state",
): Promise<Infrastructure> {
  const { namespace } = KEY;
  const secretRef = { name: "azure", namespace };
  const shoot = { spec: { networking: { nodes: "10.250.0.0/16", pods: "100.96.0.0/11", services: "100.64.0.0/13" } } };
  await live.apply(Namespace.of({ metadata: { name: namespace } }));
  await live.apply(ShootCluster.of({ metadata: { name: namespace }, spec: { shoot, cloudProfile: {} } }));
  await live.apply(Secret.of({ metadata: secretRef, stringData: credentials }));
  return live.apply(
    Infrastructure.of({
      metadata: { ...KEY, annotations: { [OPERATION]: operation } },
      spec: { type: "azure", region: "westeurope", secretRef, providerConfig },
    }),
  );
}
