import { type Cluster, Manager, defineKind, kubeconfigSecrets } from "espalier";
import { Deployment, Event, Service } from "espalier/kinds";
import { z } from "zod";

/** A web site: a Deployment, and a Service while it is exposed. */
export const Site = defineKind({
  group: "example.com",
  version: "v1",
  kind: "Site",
  spec: z.object({ image: z.string(), replicas: z.int().min(0).default(1), exposed: z.boolean().default(true) }),
  status: z.object({ address: z.string() }),
});

/** Serves the Sites of the home cluster and of each cluster that has a kubeconfig Secret in the namespace `fleet`. */
export default function sites({ cluster }: { cluster: Cluster }): Manager {
  const manager = new Manager({ name: "sites", cluster, fleet: kubeconfigSecrets({ namespace: "fleet" }) });

  manager.controller(Site, {
    clusters: "all",
    owns: [Deployment, Service],
    permissions: [{ kind: Event, verbs: ["create"], clusters: "home" }],

    async reconcile({ metadata: { name }, spec }, ctx) {
      const labels = { site: name };
      const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: spec.image }] } };
      await ctx.apply(
        Deployment.of({
          metadata: { name },
          spec: { replicas: spec.replicas, selector: { matchLabels: labels }, template },
        }),
      );
      const service = spec.exposed
        ? await ctx.apply(Service.of({ metadata: { name }, spec: { selector: labels, ports: [{ port: 80 }] } }))
        : undefined;
      await ctx.prune();
      await ctx.setStatus({ address: service?.spec?.clusterIP ?? null });
    },

    // The home cluster hears of every deletion, wherever it happened.
    async deleted({ name }, ctx) {
      await ctx.in(cluster).client.create(
        Event.of({
          metadata: { generateName: "site-deleted-", namespace: "default" },
          involvedObject: { apiVersion: Site.apiVersion, kind: Site.kind, name },
          type: "Normal",
          reason: "SiteDeleted",
          message: `${name} left ${ctx.cluster.name}`,
        }),
      );
    },
  });
  return manager;
}
