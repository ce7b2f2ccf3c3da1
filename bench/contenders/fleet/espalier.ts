import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Cluster, Manager, kubeconfigSecrets } from "espalier";
import { ConfigMap } from "espalier/kinds";
import { Tiny } from "../converge/tiny.ts";
import { onStop, readJob } from "../protocol.ts";

// Prints its memory when it has served one cluster, and again when it has served them all.

const { kubeconfig, namespace, objects } = readJob();
await using cluster = await Cluster.connect({ kubeconfig });
const manager = new Manager({ name: "bench", cluster, fleet: kubeconfigSecrets({ namespace }), http: { port: 0 } });
const served = new Set<string>();
manager.controller(Tiny, {
  clusters: "fleet",
  owns: [ConfigMap],
  reconcile(_, { cluster: { name } }) {
    if (!served.has(name) && [1, objects + 1].includes(served.add(name).size)) void printMemory();
  },
});

async function printMemory(): Promise<void> {
  await sleep(2000);
  setFlagsFromString("--expose-gc");
  (runInNewContext("gc") as () => void)();
  console.log(JSON.stringify(process.memoryUsage()));
}

const stop = new AbortController();
onStop(() => stop.abort());
await manager.run({ signal: stop.signal });
