import { expect, test } from "vitest";
import { type ControllerOptions, Manager, type Stored } from "../../src/index.ts";
import { ConfigMap } from "../../src/kinds/index.ts";
import { aborted, deferred } from "../../src/support/wait.ts";
import { settled } from "../../src/testing/index.ts";
import { memoryLog, runManager, Widget, workspace } from "../harness/operator.ts";
import { runScript } from "../harness/processes.ts";

test("a controller can join a running manager, and be stopped alone with its watches", async () => {
  const { admin, cluster, proxy, namespace, at } = await workspace();
  await admin.create(Widget.of({ metadata: at("a") }));
  const seen: string[] = [];
  const report = (name: string): ControllerOptions<Stored<typeof Widget>> => ({
    name,
    namespace,
    reconcile: ({ metadata }) => void seen.push(`${name} ${metadata.name}`),
  });
  const { manager, settled } = runManager({ cluster }, (manager) => manager.controller(Widget, report("early")));
  await manager.ready;
  const stopLate = new AbortController();
  manager.controller(Widget, { ...report("late"), owns: [ConfigMap], signal: stopLate.signal });
  await settled();
  expect(proxy.openWatches).toBe(2);

  stopLate.abort();
  await expect.poll(() => proxy.openWatches).toBe(1);
  await admin.create(Widget.of({ metadata: at("b") }));
  await settled();
  expect(seen).toEqual(["early a", "late a", "early b"]);
});

test("a stop lets a running reconcile finish its writes, starts no other, and closes every socket", async () => {
  const { admin, cluster, proxy, namespace, at } = await workspace();
  for (const name of ["a", "b"]) await admin.create(Widget.of({ metadata: at(name) }));
  const [entered, stopping] = [deferred(), deferred()];
  const { stop } = runManager({ cluster, shutdownTimeout: 60_000 }, (manager) =>
    manager.controller(Widget, {
      namespace,
      concurrency: 1,
      async reconcile(_, ctx) {
        entered.resolve();
        await stopping.promise;
        await ctx.setStatus({ text: "finished" });
      },
    }),
  );
  await entered.promise;
  const stopped = stop();
  stopping.resolve();
  await stopped;
  expect((await admin.list(Widget, { namespace })).map(({ status }) => status?.text)).toEqual(["finished", undefined]);
  await expect.poll(() => proxy.openSockets).toBe(0);
});

test("a stop aborts a reconcile that outlasts the grace, and does not hang on one that ignores its signal", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  for (const name of ["deaf", "listens"]) await admin.create(Widget.of({ metadata: at(name) }));
  const signals: AbortSignal[] = [];
  const { stop, lines } = runManager({ cluster, shutdownTimeout: 10 }, (manager) =>
    manager.controller(Widget, {
      namespace,
      reconcile({ metadata }, { signal }) {
        signals.push(signal);
        return metadata.name === "deaf" ? new Promise<void>(() => {}) : aborted(signal);
      },
    }),
  );
  await expect.poll(() => signals).toHaveLength(2);
  await stop();
  expect(signals.map((signal) => signal.aborted)).toEqual([true, true]);
  expect(lines).toContainEqual(expect.objectContaining({ level: "warn", keys: [`${namespace}/deaf`] }));
});

test("after SIGTERM, a process with keys in backoff and on timers ends by itself, and has logged JSON", async () => {
  const { admin, proxy, namespace, at } = await workspace();
  for (const name of ["fails", "waits"]) await admin.create(ConfigMap.of({ metadata: at(name) }));
  const program = runScript(
    `import { Cluster, Manager } from "./src/index.ts";
     import { ConfigMap, Secret } from "./src/kinds/index.ts";
     const manager = new Manager({ name: "op", cluster: await Cluster.connect({ kubeconfig: process.env.CONFIG }) });
     manager.controller(ConfigMap, {
       namespace: process.env.NAMESPACE, owns: [Secret], backoff: { initial: 1e6 },
       reconcile({ metadata }, ctx) {
         ctx.event({ reason: "Seen", message: "seen" });
         if (metadata.name === "waits") return { requeueAfter: 1e6 };
         throw Object.assign(new Error("failed"), { request: { authorization: "hunter2" } });
       },
     });
     await manager.run();
     console.log(process.listenerCount("SIGTERM"), process.listenerCount("SIGINT"));`,
    { CONFIG: proxy.kubeconfig, NAMESPACE: namespace },
  );
  await expect.poll(() => program.output.stderr).toContain("will be tried again");
  process.kill(program.pid, "SIGTERM");
  expect([await program.exitCode, program.output.stdout]).toEqual([0, "0 0\n"]);
  const lines = program.output.stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as unknown);
  expect(lines).toContainEqual(
    expect.objectContaining({
      level: "error",
      name: "op",
      cluster: "home",
      controller: "configmap",
      key: `${namespace}/fails`,
    }),
  );
  expect(program.output.stderr).not.toContain("hunter2");
});

test("ready waits for the home cluster's watches, and rejects if the manager stops first", async () => {
  const { cluster, proxy, namespace } = await workspace();
  proxy.refuse();
  const { manager, lines, stop } = runManager({ cluster }, (manager) => manager.controller(Widget, { namespace }));
  await expect
    .poll(() => lines)
    .toContainEqual(expect.objectContaining({ msg: "the watch is broken, and keeps trying" }));
  expect(cluster.ready).toBe(false);
  await stop();
  await expect(manager.ready).rejects.toThrow("stopped before it was ready");
  await expect(manager.run()).rejects.toThrow("runs only once");
});

test("settled waits for a watch that lags, and names what is pending when it gives up", async () => {
  const { admin, cluster, proxy, namespace, at } = await workspace();
  const seen: string[] = [];
  const { manager } = runManager({ cluster }, (manager) =>
    manager.controller(Widget, { namespace, reconcile: ({ metadata }) => void seen.push(metadata.name) }),
  );
  await manager.ready;
  const release = proxy.holdWatches();
  await admin.create(Widget.of({ metadata: at("a") }));
  await expect(settled(manager, { timeout: 100 })).rejects.toThrow(
    `the watch of Widget (namespace ${namespace}) in cluster "home" is behind`,
  );
  release();
  await settled(manager);
  expect(seen).toEqual(["a"]);
});

test.each([
  [{ name: "my widgets" }, '"my widgets" cannot name a controller'],
  [{ concurrency: 0 }, "concurrency is 0; it must be 1 or more"],
  [{ timeout: "5s" }, "timeout is 5s"],
  [{ clusters: "everywhere" }, 'write "home", "fleet", "all" or { labelSelector }'],
  [{ labelSelector: { app: "web" } }, "put labels under matchLabels"],
  [{ watches: [ConfigMap] }, "watches[0] is not made by watch() or references()"],
])("the options %j are refused with the mend", async (options, message) => {
  const { cluster } = await workspace();
  const manager = new Manager({ name: "op", cluster, log: memoryLog() });
  expect(() => manager.controller(Widget, options as object)).toThrow(message);
});
