import { Command, InvalidArgumentError } from "commander";
import { abortable } from "../support/wait.ts";

/** Each takes about 300 MB. */
const MOST_CLUSTERS = 32;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

interface DevOptions {
  readonly clusters: number;
  readonly garbageCollection?: boolean;
  readonly kubernetesVersion?: string;
}

export function devCommand(): Command {
  return new Command("dev")
    .description("keep local clusters up until Ctrl-C: real API servers, with no nodes")
    .option("--clusters <n>", `how many, from 1 to ${MOST_CLUSTERS}`, parseCount, 1)
    .option("--garbage-collection", "also delete orphaned children and the contents of deleted namespaces")
    .option("--kubernetes-version <version>", "such as 1.32.3")
    .addHelpText("after", "\nExample:\n  espalier dev --clusters 3")
    .action(async (options: DevOptions) => {
      const interrupt = new AbortController();
      const abort = () => interrupt.abort();
      for (const name of STOP_SIGNALS) process.on(name, abort);
      try {
        await dev(options, interrupt.signal);
      } catch (error) {
        if (!interrupt.signal.aborted) throw error;
      } finally {
        for (const name of STOP_SIGNALS) process.off(name, abort);
      }
    });
}

async function dev({ clusters, garbageCollection, kubernetesVersion: version }: DevOptions, signal: AbortSignal) {
  const { kubectlPath, startControlPlanes } = await import("../testing/index.ts");
  const names = Array.from({ length: clusters }, (_, index) => `cluster-${index + 1}`);
  console.error(`Starting ${clusters} ${clusters === 1 ? "cluster" : "clusters"}...`);
  const { kubeconfig, planes, stop } = await startControlPlanes(names, { garbageCollection, version, signal });
  try {
    const kubectl = await kubectlPath({ version, signal });
    const entries = Object.entries(planes);
    for (const [name, { server }] of entries) console.log(`${name}  ${server}`);
    console.log(`
One kubeconfig has a context for each. In another terminal:

  export KUBECONFIG=${quote(kubeconfig)}
  ${quote(kubectl)} --context ${names.at(-1)} get namespaces

Ctrl-C stops them and deletes all that they hold.`);
    const crashes = entries.map(async ([name, { crashed }]) => new Error(`${name}: ${(await crashed).message}`));
    throw await abortable(Promise.race(crashes), signal);
  } finally {
    await stop();
  }
}

function parseCount(text: string): number {
  const count = Number(text);
  if (/^\d+$/.test(text) && count >= 1 && count <= MOST_CLUSTERS) return count;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_CLUSTERS}.`);
}

/** For pasting into a shell. */
function quote(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`;
}
