import { readFile } from "node:fs/promises";
import { Namespace, Secret } from "espalier/kinds";
import { startCluster } from "espalier/testing";
import { launch } from "../contender.ts";
import { Tiny } from "../contenders/converge/tiny.ts";
import { median } from "../report.ts";
import type { Workload } from "../workload.ts";
import { createTinies } from "./converge.ts";

export const fleet: Workload = {
  summary: "register that many clusters over two servers, with two watched kinds each, and weigh them when idle",
  objects: 200,

  async run({ objects, runs, node }) {
    await using home = await startCluster({ kinds: [Tiny] });
    await using other = await startCluster({ kinds: [Tiny] });
    const { kubeconfig, server, ca, token } = home;
    const { live } = home.cluster;
    // Its reconcile shows that a cluster is connected and synced.
    for (const { cluster } of [home, other]) await createTinies(cluster.live, "work", 1);
    const kubeconfigs = await Promise.all([home, other].map((plane) => readFile(plane.kubeconfig, "utf8")));

    const heap: number[] = [];
    const rss: number[] = [];
    for (let run = 1; run <= runs; run++) {
      console.error(`Run ${run} of ${runs}`);
      const namespace = `fleet-${run}`;
      const register = (index: number) => {
        const stringData = { kubeconfig: kubeconfigs[index % 2] ?? "" };
        return live.create(
          Secret.of({ metadata: { name: `c${index}`, namespace }, type: "solo.io/kubeconfig", stringData }),
        );
      };
      await live.create(Namespace.of({ metadata: { name: namespace } }));
      await register(0);
      using contender = launch(node("fleet/espalier"), {
        kubeconfig,
        server,
        ca,
        token,
        namespace,
        objects,
        workers: 8,
      });
      const memory = async () => JSON.parse(await contender.line()) as NodeJS.MemoryUsage;
      const before = await memory();
      for (let index = 1; index <= objects; index++) await register(index);
      const after = await memory();
      await contender.stop();
      heap.push((after.heapUsed - before.heapUsed) / objects / 1024);
      rss.push((after.rss - before.rss) / objects / 1024);
    }
    return {
      figures: [
        { name: "Heap for each added cluster, KiB", decimals: 0, values: { Espalier: heap } },
        { name: "RSS for each added cluster, KiB", decimals: 0, values: { Espalier: rss } },
      ],
      targets: [
        {
          name: "Under 1 MiB of heap a cluster",
          measured: `${median(heap).toFixed(0)} KiB`,
          met: Math.max(...heap) < 1024,
        },
      ],
    };
  },
};
