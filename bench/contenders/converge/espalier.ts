import { Cluster, Manager } from "espalier";
import { ConfigMap } from "espalier/kinds";
import { onStop, progressOf, readJob } from "../protocol.ts";
import { Tiny } from "./tiny.ts";

const job = readJob();
const reconciled = progressOf(job);
const cluster = await Cluster.connect({ kubeconfig: job.kubeconfig });
const manager = new Manager({ name: "bench", cluster });

manager.controller(Tiny, {
  namespace: job.namespace,
  concurrency: job.workers,
  owns: [ConfigMap],
  async reconcile({ metadata: { name, namespace }, spec }, ctx) {
    await ctx.apply(ConfigMap.of({ metadata: { name, namespace }, data: { text: spec.message } }));
    await ctx.setStatus({ length: spec.message.length });
    reconciled(name);
  },
});

const stop = new AbortController();
onStop(() => stop.abort());
await manager.run({ signal: stop.signal });
await cluster.close();
