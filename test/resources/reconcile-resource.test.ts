import { describe, expect, test } from "vitest";
import { configMapMutator, createOnly, createOrMergePatch, reconcileResource, tagToDelete } from "../../src/index.ts";
import { ConfigMap, Service } from "../../src/kinds/index.ts";
import { memoryLog, Widget, workspace } from "../harness/operator.ts";

const never = () => {
  throw new Error("the mutator ran");
};

async function setUp() {
  const space = await workspace();
  const desired = ConfigMap.of({ metadata: space.at("a"), data: { text: "desired" } });
  const existing = () => space.admin.create(ConfigMap.of({ metadata: space.at("a"), data: { text: "old" } }));
  const stored = async () => (await space.admin.get(ConfigMap, space.at("a")))?.data;
  const methods = () => space.proxy.writes().map(({ method }) => method);
  return { ...space, client: space.cluster.client, desired, existing, stored, methods };
}

describe("the decision table", () => {
  test("a read that fails is passed on", async () => {
    const { client, proxy, desired, methods } = await setUp();
    proxy.answer({ method: "GET", path: "configmaps/a" }, { status: 403 });
    await expect(reconcileResource(client, desired, never)).rejects.toMatchObject({ code: 403 });
    expect(methods()).toEqual([]);
  });

  test("an absent object is created", async () => {
    const { client, desired, stored } = await setUp();
    expect(await reconcileResource(client, desired, never)).toMatchObject({ outcome: "created", object: desired });
    expect(await stored()).toEqual({ text: "desired" });
  });

  test("an absent object that is tagged stays absent", async () => {
    const { client, desired, methods } = await setUp();
    expect(await reconcileResource(client, tagToDelete(desired), never)).toEqual({
      outcome: "absent",
      object: undefined,
    });
    expect(methods()).toEqual([]);
  });

  test.each([
    ["espalier.dev/delete", "true", "deleted"],
    ["apps.3scale.net/delete", "true", "deleted"],
    ["apps.3scale.net/delete", "True", "unchanged"],
  ])("a found object whose desired form has %s=%s is %s", async (tag, value, outcome) => {
    const { client, desired, existing, stored } = await setUp();
    await existing();
    desired.metadata.annotations = { [tag]: value };
    expect((await reconcileResource(client, desired, createOnly)).outcome).toBe(outcome);
    expect(await stored()).toEqual(outcome === "deleted" ? undefined : { text: "old" });
  });

  test("a mutator's error is passed on", async () => {
    const { client, desired, existing, methods } = await setUp();
    await existing();
    await expect(reconcileResource(client, desired, never)).rejects.toThrow("the mutator ran");
    expect(methods()).toEqual([]);
  });

  test("the difference decides whether to update, whatever the mutator returns", async () => {
    const { client, desired, existing, stored, methods } = await setUp();
    await existing();
    expect((await reconcileResource(client, desired, () => true)).outcome).toBe("unchanged");
    const { outcome } = await reconcileResource(
      client,
      desired,
      (draft, { data = {} }) => ((draft.data = data), false),
    );
    expect([outcome, await stored(), methods()]).toEqual(["updated", { text: "desired" }, ["PUT"]]);
  });
});

test("a write is logged only once it has succeeded", async () => {
  const { client, proxy, desired, namespace } = await setUp();
  const log = memoryLog();
  proxy.answer({ method: "POST" }, { status: 500, times: 1 });
  await expect(reconcileResource(client, desired, never, { log })).rejects.toMatchObject({ code: 500 });
  expect(log.lines).toEqual([]);
  await reconcileResource(client, desired, never, { log });
  expect(log.lines).toEqual([{ level: "info", msg: "created", kind: "ConfigMap", object: `${namespace}/a` }]);
});

test("a stale cache neither fails a write nor skips a delete", async () => {
  const { admin, cluster, client, proxy, namespace, at, desired, existing } = await setUp();
  await cluster.watch(ConfigMap, { namespace }).ready;
  proxy.holdWatches();
  const outcomeOf = async (object: typeof desired) =>
    (await reconcileResource(client, object, configMapMutator)).outcome;
  await existing();
  expect(await outcomeOf(desired)).toBe("updated");
  await admin.delete(desired);
  expect((await reconcileResource(client, tagToDelete(desired), never)).outcome).toBe("absent");
  const unseen = await admin.create(ConfigMap.of({ metadata: at("unseen") }));
  expect((await reconcileResource(client, tagToDelete(unseen), never)).outcome).toBe("deleted");
});

test("a tag does not delete an object that another owner controls", async () => {
  const { admin, client, at, desired, stored } = await setUp();
  const { apiVersion, kind, metadata } = await admin.create(Widget.of({ metadata: at("owner") }));
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  const owned = { ...desired, metadata: { ...desired.metadata, ownerReferences } };
  await admin.create(owned);
  expect((await reconcileResource(client, tagToDelete(desired), never)).outcome).toBe("absent");
  expect(await stored()).toBeDefined();
  expect((await reconcileResource(client, tagToDelete(owned), never)).outcome).toBe("deleted");
});

test("a mutator that only undoes the server's defaults is found out after one request", async () => {
  const { client, at, methods } = await setUp();
  const desired = Service.of({ metadata: at("web"), spec: { ports: [{ port: 80 }] } });
  const run = async () =>
    (await reconcileResource(client, desired, (draft) => (draft.spec!.ports = [{ port: 80 }]))).outcome;
  expect([await run(), await run(), await run(), methods()]).toEqual([
    "created",
    "unchanged",
    "unchanged",
    ["POST", "PUT"],
  ]);
});

test("createOrMergePatch creates, patches only a difference, and loses no concurrent change", async () => {
  const { client, desired, stored, methods } = await setUp();
  const set = async (data: Record<string, string>) =>
    (await createOrMergePatch(client, desired, (draft) => (draft.data = data))).outcome;
  expect([await set({ a: "1" }), await set({ a: "1" }), await set({ count: "0" })]).toEqual([
    "created",
    "unchanged",
    "updated",
  ]);
  expect([await stored(), methods()]).toEqual([{ count: "0" }, ["POST", "PATCH"]]);
  const increment = () =>
    createOrMergePatch(client, desired, ({ data = {} }) => (data["count"] = String(Number(data["count"]) + 1)));
  await Promise.all([increment(), increment(), increment()]);
  expect(await stored()).toEqual({ count: "3" });
});
