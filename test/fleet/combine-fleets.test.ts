import { expect, test } from "vitest";
import {
  combineFleets,
  type FleetSourceContext,
  kubeconfigContexts,
  kubeconfigSecrets,
  staticFleet,
} from "../../src/index.ts";
import { aborted, deferred } from "../../src/support/wait.ts";
import { connect, memoryLog, workspace } from "../harness/operator.ts";
import { sharedPlane } from "../harness/plane.ts";
import { kubeconfigOf, runSource, skv2Secret } from "./harness.ts";

/** A source that the test reports for. */
function manual() {
  const started = deferred<FleetSourceContext>();
  const source = { run: (context: FleetSourceContext) => (started.resolve(context), aborted(context.signal)) };
  return { source, context: started.promise };
}

test("prefixes keep the names of several sources apart, at any depth", async () => {
  const { admin, cluster, proxy, namespace, at } = await workspace();
  await admin.create(skv2Secret(at("espalier"), kubeconfigOf(await sharedPlane())));
  await admin.create(skv2Secret(at("bad"), "garbage"));
  const file = kubeconfigContexts(proxy.kubeconfig);
  const secrets = kubeconfigSecrets({ namespace });
  const source = combineFleets({ secrets, "": file, outer: combineFleets({ inner: file }) });
  const fleet = runSource(cluster, source);
  await fleet.reaches("secrets#espalier", "espalier", "outer#inner#espalier");
  expect([fleet.unusable(), Object.keys(fleet.problems())]).toEqual([["secrets#bad"], ["bad"]]);
  expect(source.permissions).toEqual(secrets.permissions);
  await fleet.stop();
  expect(fleet.reports.flatMap(({ clusters }) => clusters).some(({ ready }) => ready)).toBe(false);
});

test("the fleet loads when every part has, and a name stays with the part that has it", async () => {
  const { kubeconfig } = await sharedPlane();
  const [running, rival] = [await connect(kubeconfig, "eu"), await connect(kubeconfig, "eu")];
  const late = manual();
  const fleet = runSource(await connect(kubeconfig), combineFleets([late.source, staticFleet([running])]));
  const context = await late.context;
  expect(fleet.reports).toEqual([]);
  context.report({ clusters: [] });
  context.report({ clusters: [rival] });
  context.report({ clusters: [rival] });
  expect(fleet.reports.map(({ clusters }) => clusters.length === 1 && clusters[0] === running)).toEqual([
    true,
    true,
    true,
  ]);
  expect(fleet.lines).toMatchObject([{ level: "error", cluster: "eu" }]);
});

test("a part that fails, or never reports, stops the others and fails the whole", async () => {
  const home = await connect((await sharedPlane()).kubeconfig);
  const context = { home, log: memoryLog(), signal: new AbortController().signal, report() {} };
  const other = manual();
  await expect(combineFleets([other.source, kubeconfigContexts("/nowhere")]).run(context)).rejects.toThrow("/nowhere");
  expect((await other.context).signal.aborted).toBe(true);
  await expect(combineFleets([manual().source, { run() {} }]).run(context)).rejects.toThrow("without reporting");
});
