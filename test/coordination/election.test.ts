import { expect, test, vi } from "vitest";
import { moment, Term } from "../../src/coordination/term.ts";
import type { Cluster } from "../../src/index.ts";
import { Lease } from "../../src/kinds/index.ts";
import { deferred } from "../../src/support/wait.ts";
import { runManager, Widget, workspace } from "../harness/operator.ts";

const HOUR = 3_600_000;

function candidate(
  cluster: Cluster,
  namespace: string,
  leaseDuration: number,
  work: () => Promise<void> | void = () => {},
) {
  let runs = 0;
  const options = { name: "op", cluster, leaderElection: { namespace, leaseDuration }, shutdownTimeout: HOUR };
  const run = runManager(options, (manager) =>
    manager.controller(Widget, { namespace, reconcile: () => (runs++, work()) }),
  );
  return { ...run, runs: () => runs };
}

test("the Lease has client-go's fields, is kept until the work has drained, and is then released to the standby", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  await admin.create(Widget.of({ metadata: at("a") }));
  const spec = async () => (await admin.get(Lease, at("op")))?.spec;
  const finish = deferred();
  const leader = candidate(cluster, namespace, HOUR, () => finish.promise);
  await expect.poll(leader.runs).toBe(1);
  const microTime = expect.stringMatching(/\.\d{6}Z$/) as string;
  const times = { acquireTime: microTime, renewTime: microTime, leaseDurationSeconds: 3600 };
  expect(await spec()).toEqual({ ...times, holderIdentity: leader.manager.replica, leaseTransitions: 0 });

  const standby = candidate(cluster, namespace, HOUR);
  const stopped = leader.stop();
  await standby.settled();
  expect([standby.runs(), (await spec())?.holderIdentity]).toEqual([0, leader.manager.replica]);
  finish.resolve();
  await stopped;
  await expect.poll(standby.runs).toBe(1);
  expect(await spec()).toMatchObject({ holderIdentity: standby.manager.replica, leaseTransitions: 1 });
  await standby.stop();
  expect(await spec()).toMatchObject({ holderIdentity: "", leaseDurationSeconds: 1 });
  expect([...leader.lines, ...standby.lines].filter(({ level }) => level === "warn")).toEqual([]);
});

test("another holder's Lease counts for its own duration, whatever its clock says, and also once it is deleted", async () => {
  const { admin, cluster, proxy, namespace, at } = await workspace();
  const spec = { holderIdentity: "go-operator", leaseDurationSeconds: 3600, renewTime: "2001-01-01T00:00:00Z" };
  const lease = await admin.create(Lease.of({ metadata: at("op"), spec }));
  const standby = candidate(cluster, namespace, 1000);
  await standby.settled();
  const before = proxy.writes().length;
  await admin.delete(lease);
  await standby.settled();
  expect([proxy.writes().length, await admin.get(Lease, at("op"))]).toEqual([before, undefined]);

  await admin.create(
    Lease.of({ metadata: at("op"), spec: { ...spec, leaseDurationSeconds: 1, renewTime: "2999-01-01T00:00:00Z" } }),
  );
  await expect.poll(async () => (await admin.get(Lease, at("op")))?.spec?.holderIdentity).toBe(standby.manager.replica);
});

test("a leader whose Lease is given to another aborts its runs at once", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  await admin.create(Widget.of({ metadata: at("a") }));
  const running = deferred<{ signal: AbortSignal; gate: () => void }>();
  runManager({ name: "op", cluster, leaderElection: { namespace, leaseDuration: HOUR } }, (manager) =>
    manager.controller(Widget, {
      namespace,
      reconcile: (_, ctx) => (
        running.resolve(ctx),
        new Promise<void>((resolve) => ctx.signal.addEventListener("abort", () => resolve()))
      ),
    }),
  );
  const { signal, gate } = await running.promise;
  await admin.patch(Lease.of({ metadata: at("op") }), { type: "merge", body: { spec: { holderIdentity: "usurper" } } });
  await expect.poll(() => signal.aborted).toBe(true);
  expect(gate).toThrow('no longer holds the Lease "op": its holder is now "usurper"');
});

test("a renewal whose reply is lost does not end the term", async () => {
  const { cluster, proxy, namespace } = await workspace();
  const leader = candidate(cluster, namespace, 6000);
  await leader.settled();
  proxy.dropReply({ method: "PUT" }, { times: 1 });
  await expect
    .poll(() =>
      proxy
        .writes({ method: "PUT" })
        .map(({ status }) => status)
        .filter((status) => status === 200),
    )
    .toHaveLength(2);
  expect(leader.lines.filter(({ msg }) => msg === "this replica holds the Lease")).toHaveLength(1);
});

test.each(["monotonic", "wall"])("the gate closes for good when the %s clock passes the deadline", (clock) => {
  const sent = moment();
  const term = new Term("op", 10_000, sent);
  term.gate();
  const spy = clock === "wall" ? vi.spyOn(Date, "now") : vi.spyOn(performance, "now");
  spy.mockReturnValue(sent[clock as keyof typeof sent] + 10_001);
  term.renew(moment());
  expect(term.gate).toThrow("not renewed in time");
  spy.mockRestore();
  expect(term.gate).toThrow("not renewed in time");
  expect(term.lost.aborted).toBe(true);
});
