import { expect, test } from "vitest";
import { labelsChanged } from "../../src/index.ts";
import { ConfigMap, Event, Namespace } from "../../src/kinds/index.ts";
import { deferred } from "../../src/support/wait.ts";
import { runManager, Widget, workspace } from "../harness/operator.ts";

const merge = (body: object) => ({ type: "merge", body }) as const;

test("deleted gets the key and is retried, and leaving the selector is no deletion", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  const create = (name: string) => admin.create(Widget.of({ metadata: { ...at(name), labels: { mine: "yes" } } }));
  const [leaves, goes] = [await create("leaves"), await create("goes")];
  const calls: unknown[] = [];
  const { settled } = runManager({ cluster }, (manager) =>
    manager.controller(Widget, {
      namespace,
      labelSelector: "mine",
      backoff: { initial: 1 },
      deleted(key, ctx) {
        if (calls.push([key, ctx.cluster.name]) === 1) throw new Error("once");
      },
    }),
  );
  await settled();
  await admin.patch(leaves, merge({ metadata: { labels: null } }));
  await settled();
  await admin.delete(goes);
  await expect.poll(() => calls).toEqual(Array(2).fill([at("goes"), "home"]));
});

test("an object that is replaced by a namesake during a run is reported as deleted, and its status is not the namesake's", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  const first = await admin.create(Widget.of({ metadata: at("a"), spec: { text: "first" } }));
  const [entered, replaced] = [deferred(), deferred()];
  const calls: string[] = [];
  const { settled, errors } = runManager({ cluster }, (manager) =>
    manager.controller(Widget, {
      namespace,
      async reconcile({ spec: { text } }, ctx) {
        calls.push(text);
        entered.resolve();
        await replaced.promise;
        await ctx.setStatus({ detail: { [text]: "seen" } });
      },
      deleted: () => calls.push("deleted"),
    }),
  );
  await entered.promise;
  await admin.delete(first);
  await admin.create(Widget.of({ metadata: at("a"), spec: { text: "second" } }));
  replaced.resolve();
  await settled();
  expect([calls.slice(0, 3), errors()]).toEqual([["first", "deleted", "second"], []]);
  expect((await admin.get(Widget, at("a")))?.status?.detail).toEqual({ second: "seen" });
});

test("the finalizer comes before the first reconcile, and goes when finalize returns nothing, whatever the predicates say", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  const widget = await admin.create(Widget.of({ metadata: { ...at("a"), finalizers: ["example.com/other"] } }));
  const calls: unknown[] = [];
  const { settled } = runManager({ name: "keeper", cluster }, (manager) =>
    manager.controller(Widget, {
      namespace,
      predicates: [labelsChanged],
      reconcile: ({ metadata }) => void calls.push(metadata.finalizers),
      finalize: () => (calls.push("finalize") < 3 ? { requeueAfter: 0 } : undefined),
    }),
  );
  await settled();
  await admin.delete(widget);
  await settled();
  await admin.patch(widget, merge({ metadata: { labels: { wake: "up" } } }));
  await settled();
  expect(calls).toEqual([["example.com/other", "espalier.dev/keeper.widget"], "finalize", "finalize"]);
  expect((await admin.get(Widget, at("a")))?.metadata.finalizers).toEqual(["example.com/other"]);
});

test("a terminating object gets no new child", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  await admin.delete(await admin.create(Widget.of({ metadata: { ...at("a"), finalizers: ["example.com/other"] } })));
  let runs = 0;
  const { settled, errors } = runManager({ cluster }, (manager) =>
    manager.controller(Widget, {
      namespace,
      async reconcile(_, ctx) {
        runs++;
        await ctx.apply(ConfigMap.of({ metadata: { name: "child" } }));
      },
    }),
  );
  await settled();
  expect([runs, await admin.get(ConfigMap, at("child")), errors()]).toEqual([1, undefined, []]);
});

test("a child in another namespace is on record before it is written, and goes with its owner after a restart", async () => {
  const { admin, cluster, proxy, namespace, at } = await workspace();
  const far = { name: "far", namespace: `${namespace}-far` };
  await admin.create(Namespace.of({ metadata: { name: far.namespace } }));
  const widget = await admin.create(Widget.of({ metadata: at("a") }));
  const atFinalize: unknown[] = [];
  const start = (finalizes: boolean) =>
    runManager({ name: "spreader", cluster }, (manager) =>
      manager.controller(Widget, {
        namespace,
        reconcile: async (_, ctx) =>
          void (await ctx.apply(ConfigMap.of({ metadata: { ...far, finalizers: ["example.com/slow"] } }))),
        ...(finalizes && {
          finalize: async () => void atFinalize.push((await admin.get(ConfigMap, far))?.metadata.deletionTimestamp),
        }),
      }),
    );
  const first = start(false);
  await first.settled();
  await first.stop();
  expect(proxy.writes().map(({ path }) => path.split("/").at(-2))).toEqual(["widgets", "configmaps"]);
  expect((await admin.get(Widget, at("a")))?.metadata).toMatchObject({
    finalizers: ["espalier.dev/spreader.widget"],
    annotations: { "children.espalier.dev/spreader.widget": '[{"apiVersion":"v1","kind":"ConfigMap"}]' },
  });

  await admin.delete(widget);
  await start(true).settled();
  expect(atFinalize[0]).toBeUndefined();
  expect(await admin.list(Event, { namespace })).toMatchObject([
    { reason: "WaitingForChildren", message: `ConfigMap "${far.namespace}/far" in cluster "home" is still there` },
  ]);
  await admin.patch(ConfigMap.of({ metadata: far }), merge({ metadata: { finalizers: null } }));
  await expect.poll(() => admin.get(Widget, at("a"))).toBeUndefined();
  expect(await admin.get(ConfigMap, far)).toBeUndefined();
});

test("an owner whose last far child is pruned loses its record and its finalizer", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  const widget = await admin.create(Widget.of({ metadata: at("a"), spec: { parts: [`${namespace}-child`] } }));
  const { settled } = runManager({ cluster }, (manager) =>
    manager.controller(Widget, {
      namespace,
      owns: [{ kind: ConfigMap, allNamespaces: true }],
      async reconcile({ spec }, ctx) {
        for (const name of spec.parts) await ctx.apply(ConfigMap.of({ metadata: { name, namespace: "default" } }));
        await ctx.prune();
      },
    }),
  );
  await settled();
  await admin.patch(widget, merge({ spec: { parts: [] } }));
  await settled();
  const { finalizers, annotations } = (await admin.get(Widget, at("a")))!.metadata;
  const child = await admin.get(ConfigMap, { name: `${namespace}-child`, namespace: "default" });
  expect([child, finalizers, annotations]).toEqual([undefined, undefined, undefined]);
});

test("a record that cannot be read deletes nothing and releases nothing", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  const metadata = {
    ...at("a"),
    finalizers: ["espalier.dev/op.widget"],
    annotations: { "children.espalier.dev/op.widget": "{oops" },
  };
  await admin.delete(await admin.create(Widget.of({ metadata })));
  const { settled, errors } = runManager({ name: "op", cluster }, (manager) =>
    manager.controller(Widget, { namespace, backoff: { initial: 60_000 } }),
  );
  await settled();
  expect(errors()[0]?.["error"]).toContain("children.espalier.dev/op.widget is not a JSON list");
  expect(await admin.get(Widget, at("a"))).toBeDefined();
});

test("a deleted callback that keeps failing does not keep a namesake from being reconciled", async () => {
  const { admin, cluster, namespace, at } = await workspace();
  const first = await admin.create(Widget.of({ metadata: at("a") }));
  const seen = new Set<string>();
  const { settled } = runManager({ cluster }, (manager) =>
    manager.controller(Widget, {
      namespace,
      backoff: { initial: 3_600_000 },
      reconcile: ({ metadata }) => void seen.add(metadata.uid),
      deleted: () => Promise.reject(new Error("always")),
    }),
  );
  await settled();
  await admin.delete(first);
  await admin.create(Widget.of({ metadata: at("a") }));
  await settled();
  expect(seen.size).toBe(2);
});
