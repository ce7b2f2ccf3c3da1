import { createHmac } from "node:crypto";
import { type Cluster, type Context, Manager, type Stored, references } from "espalier";
import { Deployment, HorizontalPodAutoscaler, Ingress, PodDisruptionBudget, Secret, Service } from "espalier/kinds";
import * as children from "./children.ts";
import { Gateway } from "./kind.ts";
import { guardHost, normaliseHost } from "./webhooks.ts";

export default function gatewayOperator({ cluster }: { cluster: Cluster }): Manager {
  const manager = new Manager({ name: "gateway-operator", cluster });
  manager.webhook(normaliseHost, guardHost);
  manager.controller(Gateway, {
    owns: [Deployment, Service, Ingress, PodDisruptionBudget, HorizontalPodAutoscaler],
    watches: [references(Secret, (gateway) => gateway.spec.configSecret)],
    reconcile,
  });
  return manager;
}

async function reconcile(gateway: Gateway, ctx: Context<Gateway>) {
  const { configSecret, expose, disruptionBudget, autoscaling, image } = gateway.spec;

  const secret = await ctx.client.get(Secret, { name: configSecret, namespace: gateway.metadata.namespace });
  const config = secret?.data?.[children.CONFIG_KEY];
  if (!secret || !config) {
    // What runs is left running, and the watch on the Secret brings us back.
    const message = `there is no Secret "${configSecret}" with the key ${children.CONFIG_KEY}`;
    ctx.event({ type: "Warning", reason: "ConfigMissing", message });
    return ctx.setCondition({ type: "Ready", status: false, reason: "ConfigMissing", message });
  }
  // Keyed, so that whoever reads the Deployment cannot test guesses at the Secret.
  const digest = createHmac("sha256", secret.metadata.uid).update(config).digest("hex");

  const deployment = await ctx.apply(children.deployment(gateway, digest));
  await ctx.apply(children.service(gateway));
  if (expose) await ctx.apply(children.ingress(gateway, expose));
  if (disruptionBudget) await ctx.apply(children.disruptionBudget(gateway));
  if (autoscaling) await ctx.apply(children.autoscaler(gateway, autoscaling));
  await ctx.prune();

  const ready = isRolledOut(deployment);
  await ctx.setStatus({
    ...(ready && { image }),
    readyReplicas: deployment.status?.readyReplicas ?? 0,
    url: expose ? `${expose.tlsSecret ? "https" : "http"}://${expose.host}` : null,
  });
  return ctx.setCondition({ type: "Ready", status: ready, reason: ready ? "RolledOut" : "RollingOut" });
}

function isRolledOut({ metadata, spec, status = {} }: Stored<typeof Deployment>): boolean {
  const counts = [status.replicas, status.updatedReplicas, status.availableReplicas];
  return status.observedGeneration === metadata.generation && counts.every((count = 0) => count === spec?.replicas);
}
