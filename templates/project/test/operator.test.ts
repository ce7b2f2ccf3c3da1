import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ConfigMap } from "espalier/kinds";
import { settled, startCluster } from "espalier/testing";
import { Greeting } from "../src/greeting.ts";
import operator from "../src/operator.ts";

// A real etcd and kube-apiserver, shared by the tests of this file. The first run downloads them.
const { cluster, stop } = await startCluster({ kinds: [Greeting] });
const { live } = cluster;
const manager = operator({ cluster });
const ending = new AbortController();
const running = manager.run({ signal: ending.signal });

after(async () => {
  ending.abort();
  await running.finally(stop);
});

void test("a greeting gets its ConfigMap, and says that it is ready", async () => {
  const key = { name: "first", namespace: "default" };

  await live.apply(Greeting.of({ metadata: key, spec: { recipient: "world" } }));
  await settled(manager);

  assert.deepEqual((await live.get(ConfigMap, key))?.data, { text: "Hello, world!" });
  assert.equal((await live.get(Greeting, key))?.status?.conditions?.[0]?.status, "True");
});

void test("a ConfigMap that someone deletes comes back", async () => {
  const key = { name: "second", namespace: "default" };
  await live.apply(Greeting.of({ metadata: key, spec: { recipient: "again", salutation: "Welcome" } }));
  await settled(manager);

  assert.ok(await live.delete(ConfigMap.of({ metadata: key })));
  await settled(manager);

  assert.deepEqual((await live.get(ConfigMap, key))?.data, { text: "Welcome, again!" });
});
