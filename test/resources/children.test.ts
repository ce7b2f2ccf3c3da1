import { expect, test } from "vitest";
import { configMapMutator, type Context, createOnly, type Stored, tagToDelete, toDraft } from "../../src/index.ts";
import { ConfigMap, Secret } from "../../src/kinds/index.ts";
import { deferred } from "../../src/support/wait.ts";
import { runManager, Widget, workspace } from "../harness/operator.ts";

type Reconcile = (widget: Stored<typeof Widget>, ctx: Context<Stored<typeof Widget>>) => Promise<unknown>;

const merge = (body: object) => ({ type: "merge", body }) as const;
const child = (name: string, data: Record<string, string> = { text: "ours" }) =>
  ConfigMap.of({ metadata: { name }, data });

const applyParts: Reconcile = async ({ spec }, ctx) => {
  for (const part of spec.parts) await ctx.apply(child(part), { adopt: spec.text === "adopt" });
  await ctx.prune();
};

/** The plane has no garbage collector, so whatever goes was deleted by us. */
async function setUp(reconcile: Reconcile) {
  const space = await workspace();
  const { admin, cluster, namespace, at } = space;
  const run = runManager({ name: "op", cluster }, (manager) =>
    manager.controller(Widget, {
      namespace,
      owns: [ConfigMap],
      backoff: { initial: 3_600_000 },
      reconcile: async (widget, ctx) => void (await reconcile(widget, ctx)),
    }),
  );
  const after = async <T>(write: Promise<T>) => {
    const result = await write;
    await run.settled();
    return result;
  };
  return {
    ...space,
    ...run,
    after,
    want: (name: string, parts: string[], text = "") =>
      after(admin.apply(Widget.of({ metadata: at(name), spec: { parts, text } }))),
    get: (name: string) => admin.get(ConfigMap, at(name)),
    names: async () => (await admin.list(ConfigMap, { namespace })).map(({ metadata }) => metadata.name),
  };
}

test("a child is repaired when its data or its marks are changed, and when it is deleted", async () => {
  const { admin, want, after, get } = await setUp(applyParts);
  await want("a", ["one"]);
  const original = (await get("one"))!;
  const { labels, annotations, ownerReferences } = original.metadata;
  for (const tamper of [
    { data: { text: "theirs" } },
    { metadata: { labels: null } },
    { metadata: { annotations: null, ownerReferences: null } },
  ]) {
    await after(admin.patch(original, merge(tamper), { fieldManager: "tamperer" }));
    expect(await get("one")).toMatchObject({
      data: { text: "ours" },
      metadata: { labels, annotations, ownerReferences },
    });
  }
  await after(admin.delete(original));
  expect(await get("one")).toMatchObject({ data: { text: "ours" } });
});

test("a stranger's object and another owner's child are refused, unless adopted", async () => {
  const { admin, at, want, get, errors } = await setUp(applyParts);
  const stranger = await admin.create(ConfigMap.of({ metadata: at("taken"), data: { old: "theirs" } }), {
    fieldManager: "former",
  });
  await want("a", ["taken"]);
  expect(errors().at(-1)?.["error"]).toMatch(
    /cannot write ConfigMap ".*\/taken" .* not owned by Widget ".*\/a"; .*adopt: true/,
  );
  expect(await get("taken")).toEqual(stranger);

  const a = await want("a", ["taken"], "adopt");
  expect((await get("taken"))?.data).toEqual({ text: "ours" });
  await want("a", ["taken"]);
  await want("b", ["taken"]);
  expect(errors().at(-1)?.["error"]).toContain('but by Widget "a"');
  expect((await get("taken"))?.metadata.ownerReferences).toMatchObject([{ uid: a.metadata.uid }]);

  const b = await want("b", ["taken"], "adopt");
  expect((await get("taken"))?.metadata.ownerReferences).toMatchObject([{ uid: b.metadata.uid }]);
});

test("a namesake of a former owner takes over the children that it writes, and prunes none of the rest", async () => {
  const { admin, want, after, get, names } = await setUp(applyParts);
  await after(admin.delete(await want("a", ["kept", "left"])));
  const { metadata } = await want("a", ["kept"]);
  expect((await get("kept"))?.metadata.ownerReferences).toMatchObject([{ uid: metadata.uid }]);
  expect(await names()).toEqual(["kept", "left"]);
});

test("prune deletes what this run did not write, and nothing that is not wholly ours", async () => {
  const { admin, at, want, after, get, names } = await setUp(applyParts);
  await want("a", ["kept", "shared", "unwanted"]);
  const b = await want("b", ["of-b"]);
  const copy = toDraft((await get("unwanted"))!);
  await after(
    admin.create({
      ...copy,
      metadata: { ...copy.metadata, ...at("copy"), uid: undefined, resourceVersion: undefined },
    }),
  );
  const reference = { apiVersion: b.apiVersion, kind: b.kind, name: "b", uid: b.metadata.uid };
  await after(admin.apply(ConfigMap.of({ metadata: { ...at("shared"), ownerReferences: [reference] } })));
  await want("a", ["kept"]);
  expect(await names()).toEqual(["copy", "kept", "of-b", "shared"]);
});

test("prune spares a child that was replaced or given away behind the cache's back", async () => {
  const [holding, changed] = [deferred(), deferred()];
  const { admin, proxy, at, want, names } = await setUp(async (widget, ctx) => {
    if (widget.spec.parts.length > 0) return applyParts(widget, ctx);
    const release = proxy.holdWatches();
    holding.resolve();
    await changed.promise;
    await ctx.prune().finally(release);
  });
  await want("a", ["given", "replaced", "unwanted"]);
  const pruned = want("a", []);
  await holding.promise;
  await admin.delete(ConfigMap.of({ metadata: at("replaced") }));
  await admin.create(ConfigMap.of({ metadata: at("replaced") }));
  await admin.patch(
    ConfigMap.of({ metadata: at("given") }),
    merge({ metadata: { labels: { "owned.espalier.dev/other": "someone" } } }),
  );
  changed.resolve();
  await pruned;
  expect(await names()).toEqual(["given", "replaced"]);
});

test("a child whose write failed is still wanted, and kinds outside owns are pruned once the run writes one", async () => {
  const { admin, namespace, want, names } = await setUp(async ({ spec }, ctx) => {
    await ctx.apply(child("one", { [spec.text]: "x" })).catch(() => {});
    for (const name of spec.parts) await ctx.apply(Secret.of({ metadata: { name } }));
    await ctx.prune();
  });
  await want("a", ["first"], "valid");
  await want("a", ["second"], "not a valid key");
  expect([await names(), await admin.list(Secret, { namespace })]).toMatchObject([
    ["one"],
    [{ metadata: { name: "second" } }],
  ]);
});

test("an unowned object is shared, repaired and never pruned", async () => {
  const { admin, want, after, get, errors } = await setUp(async ({ spec }, ctx) => {
    for (const part of spec.parts) await ctx.apply(child(part), { owned: false });
    await ctx.prune();
  });
  await want("a", ["common"]);
  await want("b", ["common"]);
  await want("a", []);
  await after(admin.patch((await get("common"))!, merge({ data: { text: "theirs" } })));
  await want("b", []);
  const { data, metadata } = (await get("common"))!;
  expect([data, metadata.ownerReferences, errors()]).toEqual([{ text: "ours" }, undefined, []]);
});

test("ctx.reconcileResource owns what it writes, and its tag leaves a stranger's object alone", async () => {
  const outcomes: string[] = [];
  const { admin, at, want, get, names } = await setUp(async ({ spec }, ctx) => {
    const desired = child("one", { text: spec.text });
    outcomes.push((await ctx.reconcileResource(spec.text ? desired : tagToDelete(desired), configMapMutator)).outcome);
    await ctx.reconcileResource(tagToDelete(child("stranger")), createOnly);
    await ctx.prune();
  });
  await admin.create(ConfigMap.of({ metadata: at("stranger") }));
  const { metadata } = await want("a", [], "1");
  await want("a", [], "2");
  await want("a", ["again"], "2");
  expect(await get("one")).toMatchObject({
    data: { text: "2" },
    metadata: { ownerReferences: [{ uid: metadata.uid }] },
  });
  await want("a", [], "");
  expect([outcomes, await names()]).toEqual([["created", "updated", "unchanged", "deleted", "absent"], ["stranger"]]);
});

test("a child that moves from reconcileResource to apply loses the fields that are no longer named", async () => {
  const { want, get } = await setUp(({ spec }, ctx) =>
    spec.text ? ctx.apply(child("one", { new: "1" })) : ctx.reconcileResource(child("one", { old: "1" }), createOnly),
  );
  await want("a", []);
  await want("a", [], "apply");
  expect((await get("one"))?.data).toEqual({ new: "1" });
});

test("prune deletes nothing for a version of the owner that is out of date", async () => {
  const { admin, proxy, want, get, settled } = await setUp(applyParts);
  const widget = await want("a", ["old", "new"]);
  const made = (await get("new"))!;
  await want("a", ["old"]);

  // As if the replica before this one had seen the next spec, and had made its child.
  const release = proxy.holdWatches({ path: "widgets" });
  await admin.patch(widget, merge({ spec: { parts: ["old", "new"] } }));
  const reads = () => proxy.count({ method: "GET", path: "widgets/a" });
  const before = reads();
  const { metadata } = await admin.create(
    ConfigMap.of({ ...made, metadata: { ...made.metadata, uid: undefined, resourceVersion: undefined } }),
  );
  await expect.poll(reads).toBeGreaterThan(before);
  release();
  await settled();
  expect((await get("new"))?.metadata.uid).toBe(metadata.uid);
});

test("the reference that an orphaning delete takes off is not put back, even if the cache has not heard of the delete", async () => {
  const { admin, proxy, want, get, settled } = await setUp(applyParts);
  const widget = await want("a", ["one"]);
  const release = proxy.holdWatches({ path: "widgets" });
  await admin.delete(widget, { propagationPolicy: "Orphan" });
  // What the garbage collector does.
  await admin.patch((await get("one"))!, merge({ metadata: { ownerReferences: null } }), { fieldManager: "collector" });
  await expect.poll(() => proxy.count({ method: "GET", path: "widgets/a" })).toBeGreaterThan(0);
  release();
  await settled();
  expect((await get("one"))?.metadata.ownerReferences).toBeUndefined();
});

test("a child that becomes unowned loses its reference, and then nobody owns or deletes it without adopting it", async () => {
  const { want, get, errors } = await setUp(({ spec: { text } }, ctx) => {
    if (text === "unowned") return ctx.apply(child("one"), { owned: false });
    return ctx.reconcileResource(text === "tagged" ? tagToDelete(child("one")) : child("one"), createOnly);
  });
  await want("a", [], "owned");
  await want("a", [], "unowned");
  await want("b", [], "owned");
  expect(errors().at(-1)?.["error"]).toContain("adopt: true");
  await want("b", [], "tagged");
  expect((await get("one"))!.metadata.ownerReferences).toBeUndefined();
});

test("two owners that want different things of an unowned object do not wake each other", async () => {
  let runs = 0;
  const { want } = await setUp(
    ({ metadata: { name } }, ctx) => (runs++, ctx.apply(child("one", { name }), { owned: false })),
  );
  await want("a", []);
  await want("b", []);
  expect(runs).toBe(2);
});

test("a copy of another owner's child carries none of the original's ties", async () => {
  const { admin, at, want, get, errors } = await setUp(async (widget, ctx) => {
    const source = widget.spec.text ? await ctx.client.get(ConfigMap, at(widget.spec.text)) : undefined;
    return source ? ctx.apply({ ...source, metadata: { ...source.metadata, name: "copy" } }) : applyParts(widget, ctx);
  });
  await want("a", ["source"]);
  await admin.patch((await get("source"))!, merge({ metadata: { finalizers: ["example.com/keep"] } }));
  const { metadata } = await want("b", [], "source");
  const { finalizers, ownerReferences } = (await get("copy"))!.metadata;
  expect([finalizers, ownerReferences, errors()]).toMatchObject([undefined, [{ uid: metadata.uid }], []]);
});

test("a takeover that fails halfway leaves a child that its new owner can still write", async () => {
  const { admin, proxy, want, after, get } = await setUp(applyParts);
  await after(admin.delete(await want("a", ["one"])));
  const heal = proxy.answer(({ query }) => query["force"] === "true", { status: 500 });
  await want("a", ["one"]);
  heal();
  const { metadata } = await want("a", ["one", "two"]);
  expect([(await get("one"))?.metadata.ownerReferences, await get("two")]).toMatchObject([[{ uid: metadata.uid }], {}]);
});
