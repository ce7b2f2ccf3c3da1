import { statSync } from "node:fs";
import { Command, InvalidArgumentError } from "commander";
import { abortable } from "../support/wait.ts";
import { parseText, repeatable } from "./cluster-flags.ts";
import { restartOnChange } from "./dev-restart.ts";
import { quote } from "./shell.ts";

/** Each takes about 300 MB. */
const MOST_CLUSTERS = 32;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

interface DevOptions {
  readonly clusters: number;
  readonly crds?: string[];
  readonly garbageCollection?: boolean;
  readonly kubernetesVersion?: string;
}

export function devCommand(): Command {
  return new Command("dev")
    .description("keep local clusters up until Ctrl-C: real API servers, with no nodes")
    .argument("[module]", "an operator to run in the first cluster, and to restart when its files change")
    .option("--clusters <n>", `how many, from 1 to ${MOST_CLUSTERS}`, parseCount, 1)
    .option("--crds <path>", "a file or folder of CRDs to install in each; repeatable", repeatable(parseText))
    .option("--garbage-collection", "also delete orphaned children and the contents of deleted namespaces")
    .option("--kubernetes-version <version>", "such as 1.32.3")
    .addHelpText("after", "\nExamples:\n  espalier dev --clusters 3\n  espalier dev src/operator.ts")
    .action(async (module: string | undefined, options: DevOptions) => {
      if (module !== undefined && !statSync(module, { throwIfNoEntry: false })?.isFile()) {
        throw new Error(`cannot load ${module}: there is no such file`);
      }
      const interrupt = new AbortController();
      const abort = () => interrupt.abort();
      for (const name of STOP_SIGNALS) process.on(name, abort);
      try {
        await dev(module, options, interrupt.signal);
      } catch (error) {
        if (!interrupt.signal.aborted) throw error;
      } finally {
        for (const name of STOP_SIGNALS) process.off(name, abort);
      }
    });
}

async function dev(module: string | undefined, options: DevOptions, signal: AbortSignal) {
  const { clusters, crds = [], garbageCollection, kubernetesVersion: version } = options;
  const { Cluster } = await import("../cluster/cluster.ts");
  const { installKinds, kubectlPath, startControlPlanes } = await import("../testing/index.ts");
  const names = Array.from({ length: clusters }, (_, index) => `cluster-${index + 1}`);
  console.error(`Starting ${clusters} ${clusters === 1 ? "cluster" : "clusters"}...`);
  const { kubeconfig, planes, stop } = await startControlPlanes(names, { garbageCollection, version, signal });
  const ending = new AbortController();
  let operator: Promise<void> | undefined;
  try {
    for (const context of names) {
      await using cluster = await Cluster.connect({ kubeconfig, context, name: context });
      await installKinds(cluster, crds, { signal });
    }
    const kubectl = await kubectlPath({ version, signal });
    const entries = Object.entries(planes);
    for (const [name, { server }] of entries) console.log(`${name}  ${server}`);
    console.log(`
One kubeconfig has a context for each. In another terminal:

  export KUBECONFIG=${quote(kubeconfig)}
  ${quote(kubectl)} --context ${module ? names[0] : names.at(-1)} get namespaces

Ctrl-C stops them and deletes all that they hold.`);
    const crashes = entries.map(async ([name, { crashed }]) => new Error(`${name}: ${(await crashed).message}`));
    if (module) operator = restartOnChange(module, kubeconfig, names, ending.signal);
    throw await abortable(Promise.race([...crashes, ...(operator ? [operator] : [])]), signal);
  } finally {
    ending.abort();
    await Promise.allSettled([operator]);
    await stop();
  }
}

function parseCount(text: string): number {
  const count = Number(text);
  if (/^\d+$/.test(text) && count >= 1 && count <= MOST_CLUSTERS) return count;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_CLUSTERS}.`);
}
