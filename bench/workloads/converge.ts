import type { Client } from "espalier";
import { ConfigMap, Namespace } from "espalier/kinds";
import { startCluster } from "espalier/testing";
import { type Usage, measure } from "../contender.ts";
import { Tiny } from "../contenders/converge/tiny.ts";
import { median } from "../report.ts";
import { type Writes, countWrites } from "../server-writes.ts";
import type { Report, Workload } from "../workload.ts";

const WORKERS = 16;
const CONTENDERS = { Espalier: "converge/espalier", "bare loop": "converge/bare" };
const WRITTEN = [Tiny.plural, ConfigMap.plural, "events"];

interface Turn {
  readonly contender: string;
  readonly first: Usage & Writes;
  readonly restart: Usage & Writes;
}

export const converge: Workload = {
  summary: "give each tiny object a ConfigMap and a status, then restart over them",
  objects: 4000,

  async run({ objects, runs, node }) {
    await using local = await startCluster({ kinds: [Tiny] });
    const { kubeconfig, server, ca, token } = local;
    const { live } = local.cluster;
    const turns: Turn[] = [];
    for (let run = 1; run <= runs; run++) {
      // The server slows down as it fills, so nobody always goes first.
      const order = run % 2 ? Object.entries(CONTENDERS) : Object.entries(CONTENDERS).reverse();
      for (const [contender, module] of order) {
        console.error(`Run ${run} of ${runs}: ${contender}`);
        const namespace = `turn-${turns.length + 1}`;
        const job = { kubeconfig, server, ca, token, namespace, objects, workers: WORKERS };
        const once = async () => {
          const result = await countWrites(live, WRITTEN, () => measure(node(module), job));
          await checkConverged(live, namespace, objects);
          return result;
        };
        await createTinies(live, namespace, objects);
        turns.push({ contender, first: await once(), restart: await once() });
      }
    }
    return reportOf(turns, objects);
  },
};

export async function createTinies(client: Client, namespace: string, count: number): Promise<void> {
  await client.create(Namespace.of({ metadata: { name: namespace } }));
  let made = 0;
  const work = async () => {
    while (made < count) {
      const index = made++;
      await client.apply(
        Tiny.of({ metadata: { name: `tiny-${index}`, namespace }, spec: { message: `no. ${index}` } }),
      );
    }
  };
  await Promise.all(Array.from({ length: WORKERS }, work));
}

/** Throws unless the server holds that many objects, each with its ConfigMap and its status. */
export async function checkConverged(client: Client, namespace: string, count: number): Promise<void> {
  const [tinies, maps] = await Promise.all([client.list(Tiny, { namespace }), client.list(ConfigMap, { namespace })]);
  const byName = new Map(maps.map((map) => [map.metadata.name, map]));
  const right = tinies.filter(({ metadata: { name, uid, generation }, spec, status }) => {
    const child = byName.get(name);
    const owned = child?.metadata.ownerReferences?.some((owner) => owner.controller && owner.uid === uid);
    const reported = status?.length === spec.message.length && status.observedGeneration === generation;
    return owned && child?.data?.["text"] === spec.message && reported;
  });
  if (right.length === count && maps.length === count) return;
  throw new Error(
    `in ${namespace}, ${right.length} of ${count} objects are right, and ${maps.length} ConfigMaps exist`,
  );
}

function reportOf(turns: readonly Turn[], objects: number): Report {
  const figure = (name: string, decimals: number, of: (turn: Turn) => number) => {
    const valuesOf = (contender: string) => turns.filter((turn) => turn.contender === contender).map(of);
    const values = Object.fromEntries(Object.keys(CONTENDERS).map((contender) => [contender, valuesOf(contender)]));
    return { name, decimals, values, ours: valuesOf("Espalier"), floor: valuesOf("bare loop") };
  };
  const cpu = figure("CPU an object, ms", 2, ({ first }) => (first.cpuSeconds * 1000) / objects);
  const rss = figure("Peak RSS, MiB", 0, ({ first }) => first.peakMiB);
  const writes = figure("Writes", 0, ({ first }) => first.writes);
  const rewrites = figure("Restart: writes", 0, ({ restart }) => restart.writes);
  const cpuRatio = median(cpu.ours) / median(cpu.floor);
  const moreRss = median(rss.ours) - median(rss.floor);
  return {
    figures: [
      cpu,
      rss,
      figure("Time to converge, s", 1, ({ first }) => first.seconds),
      writes,
      figure("Dry runs", 0, ({ first }) => first.dryRuns),
      figure("Restart: CPU, s", 2, ({ restart }) => restart.cpuSeconds),
      figure("Restart: peak RSS, MiB", 0, ({ restart }) => restart.peakMiB),
      rewrites,
      figure("Restart: dry runs", 0, ({ restart }) => restart.dryRuns),
    ],
    targets: [
      {
        name: "Exactly 2 writes an object",
        measured: `at most ${Math.max(...writes.ours)} for ${objects} objects`,
        met: writes.ours.every((count) => count === 2 * objects),
      },
      {
        name: "No write after a restart",
        measured: `at most ${Math.max(...rewrites.ours)}`,
        met: rewrites.ours.every((count) => count === 0),
      },
      { name: "At most 1.5 times the bare loop's CPU", measured: `${cpuRatio.toFixed(2)} times`, met: cpuRatio <= 1.5 },
      {
        name: "At most 40 MiB above its peak RSS",
        measured: `${moreRss.toFixed(1)} MiB above, ${(median(rss.ours) / median(rss.floor)).toFixed(2)} times`,
        met: moreRss <= 40,
      },
    ],
  };
}
