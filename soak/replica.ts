import { setTimeout as sleep } from "node:timers/promises";
import { Cluster, type Context, Manager, kubeconfigSecrets } from "espalier";
import { ConfigMap } from "espalier/kinds";
import { Banner, LEASE_DURATION, type Message, NAMESPACE, Note } from "./kinds.ts";

await using cluster = await Cluster.connect({ kubeconfig: process.argv[2] ?? "" });
const manager = new Manager({
  name: "soak",
  cluster,
  fleet: kubeconfigSecrets({ namespace: NAMESPACE }),
  sharding: { namespace: NAMESPACE, leaseDuration: LEASE_DURATION },
  http: { port: 0 },
});
const say = (message: Message) => console.log(JSON.stringify(message));
const backoff = { max: 2000 };

/** Unconditional, and after a wait that ignores the signal, so that only the gate keeps a former holder from it. */
async function finish(object: Parameters<Context["client"]["patchStatus"]>[0], text: string, ctx: Context) {
  await sleep(200);
  const at = Date.now();
  await ctx.client.patchStatus(object, { type: "merge", body: { status: { text } } });
  say({ type: "write", replica: manager.replica, shard: ctx.cluster.name, at });
}

manager.controller(Note, {
  clusters: "all",
  owns: [ConfigMap],
  backoff,
  async reconcile(note, ctx) {
    const { text } = note.spec;
    await ctx.apply(ConfigMap.of({ metadata: { name: note.metadata.name }, data: { text } }));
    await finish(note, text, ctx);
  },
});

manager.controller(Banner, {
  owns: [{ kind: ConfigMap, clusters: "fleet" }],
  backoff,
  async reconcile(banner, ctx) {
    const { text, clusters } = banner.spec;
    const child = ConfigMap.of({ metadata: { name: banner.metadata.name }, data: { text } });
    await Promise.all(clusters.map((name) => ctx.in(name).apply(child)));
    await ctx.prune();
    await finish(banner, text, ctx);
  },
});

setInterval(() => {
  globalThis.gc?.();
  say({ type: "heap", bytes: process.memoryUsage().heapUsed });
}, 3000).unref();

// Standard input ends when the driver does, however that happens.
process.stdin.on("end", () => process.kill(process.pid, "SIGTERM")).resume();
await manager.run();
process.stdin.destroy();
