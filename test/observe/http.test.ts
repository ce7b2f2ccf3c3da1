import { expect, test } from "vitest";
import { Manager, staticFleet } from "../../src/index.ts";
import { Event } from "../../src/kinds/index.ts";
import { aborted } from "../../src/support/wait.ts";
import { manualFleet, scrape } from "../harness/fleet.ts";
import { memoryLog, runManager, Widget, workspace } from "../harness/operator.ts";

const statusOf = async ({ url }: Manager, path: string) => (await fetch(`${url}${path}`)).status;

test("it is alive at once, ready when the home cluster has synced although a member is dead, and gone after a stop", async () => {
  const { cluster, proxy, namespace } = await workspace();
  const dead = await workspace({ name: "dead" });
  dead.proxy.refuse();
  const release = proxy.delay({ path: "widgets" }, 60_000);
  const { manager, stop } = runManager({ cluster, fleet: staticFleet([dead.cluster]), http: { port: 0 } }, (manager) =>
    manager.controller(Widget, { clusters: "all", namespace }),
  );
  await expect.poll(() => manager.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(await Promise.all(["/healthz", "/readyz", "/other"].map((path) => statusOf(manager, path)))).toEqual([
    200, 503, 404,
  ]);
  release();
  await expect.poll(() => statusOf(manager, "/readyz")).toBe(200);
  await expect
    .poll(() => scrape(manager))
    .toMatchObject({
      'espalier_cluster_up{cluster="home"}': 1,
      'espalier_cluster_up{cluster="dead"}': 0,
      [`espalier_watch_state{cluster="home",watch="Widget (namespace ${namespace})",state="healthy"}`]: 1,
      [`espalier_watch_state{cluster="dead",watch="Widget (namespace ${namespace})",state="retrying"}`]: 1,
    });
  await stop();
  await expect(statusOf(manager, "/healthz")).rejects.toThrow("fetch failed");
});

test("the metrics have controller-runtime's names and count what happened", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  for (const name of ["a-good", "b-bad", "c-later", "d-hangs", "e-waits"])
    await admin.create(Widget.of({ metadata: at(name) }));
  const http = { port: 0, registry: { metrics: async () => "my_own_total 7\n" } };
  const { manager } = runManager(
    { name: "op", cluster, http, leaderElection: { namespace }, shutdownTimeout: 0 },
    (manager) =>
      manager.controller(Widget, {
        namespace,
        concurrency: 1,
        backoff: { initial: 3_600_000 },
        async reconcile({ metadata: { name } }, ctx) {
          if (name === "b-bad") throw new Error("bad");
          if (name === "c-later") return { requeueAfter: 3_600_000 };
          return name === "d-hangs" ? aborted(ctx.signal) : ctx.setStatus({ text: "good" });
        },
      }),
  );
  await manager.ready;
  const [controller, queue] = ['controller="widget"', '{name="widget",controller="widget"}'];
  await expect
    .poll(() => scrape(manager))
    .toMatchObject({
      [`controller_runtime_reconcile_total{${controller},result="success"}`]: 1,
      [`controller_runtime_reconcile_total{${controller},result="error"}`]: 1,
      [`controller_runtime_reconcile_total{${controller},result="requeue_after"}`]: 1,
      [`controller_runtime_reconcile_errors_total{${controller}}`]: 1,
      [`controller_runtime_reconcile_time_seconds_count{${controller}}`]: 3,
      [`controller_runtime_active_workers{${controller}}`]: 1,
      [`controller_runtime_max_concurrent_reconciles{${controller}}`]: 1,
      [`workqueue_depth${queue}`]: 1,
      [`workqueue_adds_total${queue}`]: 5,
      [`workqueue_retries_total${queue}`]: 2,
      [`workqueue_queue_duration_seconds_count${queue}`]: 4,
      [`workqueue_work_duration_seconds_count${queue}`]: 3,
      [`rest_client_requests_total{code="200",method="PATCH",host="${cluster.transport.host}"}`]: 1,
      'leader_election_master_status{name="op"}': 1,
      'espalier_cluster_owned{cluster="home"}': 1,
      [`espalier_reconcile_total{cluster="home",${controller},result="error"}`]: 1,
      my_own_total: 7,
    });
  const samples = await scrape(manager);
  for (const name of ["unfinished_work", "longest_running_processor"])
    expect(samples[`workqueue_${name}_seconds${queue}`]).toBeGreaterThan(0);
});

test("a wrong registration is counted by every replica, and gets its Event only from one that may write", async () => {
  const { admin, cluster, proxy, namespace, at } = await workspace();
  const object = await admin.create(Widget.of({ metadata: at("wrong") }));
  const leader = runManager({ name: "op", cluster, leaderElection: { namespace } }, () => {});
  await leader.settled();
  const fleet = manualFleet({ clusters: [], problems: [{ object, message: "it is garbage" }] });
  const standby = runManager(
    { name: "op", cluster, fleet, leaderElection: { namespace }, http: { port: 0 } },
    () => {},
  );
  await standby.settled();
  const series = `espalier_registration_problems{kind="Widget",namespace="${namespace}",name="wrong"}`;
  expect([(await scrape(standby.manager))[series], proxy.writes({ path: "events" })]).toEqual([1, []]);
  await leader.stop();
  await expect
    .poll(() => admin.list(Event, { namespace }))
    .toMatchObject([{ reason: "InvalidRegistration", message: "it is garbage" }]);
  await fleet.report({ clusters: [] });
  expect((await scrape(standby.manager))[series]).toBeUndefined();
});

test("a port that is taken stops the manager with the address", async () => {
  const { cluster } = await workspace();
  const { manager } = runManager({ cluster, http: { port: 0 } }, () => {});
  await manager.ready;
  const port = Number(new URL(manager.url!).port);
  const second = new Manager({ name: "second", cluster, http: { port }, log: memoryLog() });
  await expect(second.run({ signal: new AbortController().signal })).rejects.toThrow(
    `cannot serve probes and metrics on 127.0.0.1:${port}`,
  );
});
