import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Secret } from "espalier/kinds";
import { type Contender, launch } from "../contender.ts";
import { Tiny } from "../contenders/converge/tiny.ts";
import { tinyOf } from "../fixtures/tinies.ts";
import { turnsOf } from "../lineup.ts";
import { median } from "../report.ts";
import { Results } from "../results.ts";
import { seed } from "../seed.ts";
import { newJob, startServer } from "../servers.ts";
import type { Workload } from "../workload.ts";

const REST = 2000;

export const fleet: Workload = {
  summary: "register that many clusters over two servers, with two watched kinds each, and weigh them when idle",
  objects: 200,
  smokeObjects: 3,

  async run({ objects, runs, smoke, server, entrants: choose }) {
    const entrants = await choose("espalier", "go");
    const home = await server.take(objects * entrants.length * runs);
    await using other = smoke ? undefined : await startServer();
    const planes = other ? [home, other] : [home];
    const kubeconfigs = await Promise.all(planes.map((plane) => readFile(plane.kubeconfig, "utf8")));

    async function weighWhenDone(contender: Contender) {
      await contender.until("done");
      if (!smoke) await sleep(REST);
      const rss = async () => (await contender.usage()).rssMiB * 1024;
      const unforcedKiB = await rss();
      const heapKiB = (await contender.ask("weigh")) / 1024;
      return { heapKiB, unforcedKiB, rssKiB: await rss() };
    }

    const results = new Results<Awaited<ReturnType<typeof weighWhenDone>>>(entrants);
    for (const entrant of turnsOf(entrants, runs)) {
      const job = newJob(home, objects);
      const { namespace } = job;
      // Its reconcile shows that a cluster is connected and synced.
      for (const plane of planes) await seed(plane, Tiny, 1, (index) => tinyOf(namespace, index));
      const register = (index: number) => {
        const stringData = { kubeconfig: kubeconfigs[index % planes.length] ?? "" };
        const metadata = { name: `c${index}`, namespace };
        return home.cluster.live.create(Secret.of({ metadata, type: "solo.io/kubeconfig", stringData }));
      };
      await register(0);
      using contender = launch(entrant.command("fleet"), job);
      const before = await weighWhenDone(contender);
      for (let index = 1; index <= objects; index++) await register(index);
      const after = await weighWhenDone(contender);
      await contender.stop();
      const each = (field: keyof typeof after) => (after[field] - before[field]) / objects;
      results.add(entrant, { heapKiB: each("heapKiB"), unforcedKiB: each("unforcedKiB"), rssKiB: each("rssKiB") });
    }

    const heap = results.figure("Heap for each added cluster, KiB", 0, ({ heapKiB }) => heapKiB);
    const rss = results.figure("RSS for each added cluster, KiB", 0, ({ rssKiB }) => rssKiB);
    const unforced = results.figure("RSS for each before a collection, KiB", 0, ({ unforcedKiB }) => unforcedKiB);
    return {
      figures: [heap, rss, unforced],
      targets: [
        ...results.ratio(rss, "go", 0.5),
        ...results.ratio(unforced, "go"),
        ...results.judge("Under 1 MiB of heap a cluster", heap, (ours) => ({
          measured: `${median(ours).toFixed(0)} KiB`,
          met: Math.max(...ours) < 1024,
        })),
      ],
    };
  },
};
