import { Cluster } from "espalier";
import { infrastructureOperator } from "espalier/azure";
import { Infrastructure, ShootCluster } from "espalier/infrastructure";
import { installKinds, startAzureEmulator, startControlPlanes, terraformPrograms } from "espalier/testing";
import { STEPS } from "./steps.ts";

// The operators' own logs would come between the steps.
process.env["ESPALIER_LOG_LEVEL"] ??= "warn";

const interrupt = new AbortController();
// Not `once`: npm passes Ctrl-C on, so it arrives twice.
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => interrupt.abort());

try {
  await demo(interrupt.signal);
  console.log("\nEvery step passed, and all has stopped.");
} catch (error) {
  const interrupted = interrupt.signal.aborted;
  console.error(interrupted ? "\nInterrupted." : `\nThe example failed: ${(error as Error).message}`);
  process.exitCode = interrupted ? 130 : 1;
}

async function demo(signal: AbortSignal): Promise<void> {
  const terraform = await terraformPrograms({ signal });
  console.log("Starting two real control planes and the Azure emulator...");
  await using local = await startControlPlanes(["source", "target"], { signal });
  await using azure = await startAzureEmulator();
  await using source = await Cluster.connect({ kubeconfig: local.kubeconfig, context: "source" });
  await using target = await Cluster.connect({ kubeconfig: local.kubeconfig, context: "target" });
  const clusters = [source, target];
  await Promise.all(clusters.map((cluster) => installKinds(cluster, [Infrastructure, ShootCluster], { signal })));

  const { endpoint, ca } = azure;
  const stop = new AbortController();
  const running = clusters.map((cluster) =>
    infrastructureOperator({ cluster, endpoint, ca, terraform }).run({ signal: stop.signal }),
  );
  try {
    for (const [index, [title, step]] of Object.entries(STEPS).entries()) {
      console.log(`\n${index + 1}. ${title}`);
      await step({ source, target, azure, signal });
    }
  } finally {
    stop.abort();
    await Promise.all(running);
  }
}
