import { expect, test } from "vitest";
import { applyResource, tagToDelete } from "../../src/index.ts";
import { ConfigMap } from "../../src/kinds/index.ts";
import { workspace } from "../harness/operator.ts";

test("a review sees an object that was believed absent, and may refuse, keep, remove and take over", async () => {
  const { admin, cluster, at, proxy } = await workspace();
  const map = (data: Record<string, string>, labels = {}) => ConfigMap.of({ metadata: { ...at("a"), labels }, data });
  await admin.create(map({ old: "1", kept: "theirs" }, { theirs: "1" }), { fieldManager: "former" });
  const desired = map({ kept: "ours" });
  const refuse = () => Promise.reject(new Error("not ours"));
  await expect(applyResource(cluster.client, desired, { known: null, review: refuse })).rejects.toThrow("not ours");

  const dry = await applyResource(cluster.client, desired, {
    dryRun: true,
    review: () => ({ removeLabels: ["theirs"] }),
  });
  expect(dry).toMatchObject({ outcome: "updated", object: { data: { kept: "ours" } } });
  expect([dry.object.metadata.labels, proxy.writes().map(({ status }) => status)]).toEqual([{}, [409]]);

  const { object } = await applyResource(cluster.client, desired, {
    review(_, draft) {
      draft.data = { kept: "theirs" };
      return { takeOverFrom: (manager) => manager === "former" };
    },
  });
  expect(object).toHaveProperty("data", { kept: "theirs" });
});

test("applyResource says what it did, and a tag deletes nothing", async () => {
  const { admin, at } = await workspace();
  const map = ConfigMap.of({ metadata: at("a") });
  const outcomes = [];
  for (const desired of [map, map, tagToDelete(map)]) outcomes.push((await applyResource(admin, desired)).outcome);
  expect(outcomes).toEqual(["created", "unchanged", "updated"]);
});
