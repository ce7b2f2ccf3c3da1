import { expect, test, vi } from "vitest";
import { Postponed } from "../../src/infrastructure/errors.ts";
import { InfrastructureError, type Operation, ShootCluster } from "../../src/infrastructure/index.ts";
import { ConfigMap, Pod, Secret } from "../../src/kinds/index.ts";
import { aborted, deferred } from "../../src/support/wait.ts";
import { FINALIZER, shoot } from "./harness.ts";

const spy = () => vi.fn<(operation: Operation) => Promise<void>>().mockResolvedValue();

/** What Gardener's own controller leaves in a namespace. */
async function leaveTerraformObjects({ admin, at }: Awaited<ReturnType<typeof shoot>>) {
  const metadata = (suffix: string) => ({
    ...at(`net.infra.tf-${suffix}`),
    finalizers: ["gardener.cloud/terraformer"],
  });
  await admin.create(ConfigMap.of({ metadata: metadata("state") }));
  await admin.create(ConfigMap.of({ metadata: metadata("config") }));
  await admin.create(Secret.of({ metadata: metadata("vars") }));
}

test("a new object is created under the finalizer, with progress, and then only reconciled when asked", async () => {
  const s = await shoot();
  const finish = deferred();
  const reconcile = vi.fn(async (operation: Operation) => {
    await operation.progress(40.9, "halfway");
    await finish.promise;
    void operation.progress(90, "not awaited");
  });
  const { settled } = s.run({ reconcile });
  await s.create();
  const midway = await s.reaches("Create Processing: halfway");
  expect(midway.metadata.finalizers).toEqual([FINALIZER]);
  expect(midway.status).toEqual({ lastOperation: expect.objectContaining({ progress: 40 }) as unknown });

  await s.patch({ spec: { region: "east" } });
  finish.resolve();
  expect((await s.reaches("Create Succeeded")).status).toMatchObject({
    observedGeneration: 1,
    lastOperation: { progress: 100 },
  });
  await settled();
  expect(reconcile).toHaveBeenCalledTimes(1);

  await s.ask("reconcile");
  expect((await s.reaches("Reconcile Succeeded")).status?.observedGeneration).toBe(2);
  await settled();
  expect(reconcile).toHaveBeenCalledTimes(2);
});

test.for([{ type: "other" }, { class: "garden" }])("an object with %j is left alone", async (spec) => {
  const s = await shoot();
  const created = await s.create(spec);
  await s.run({}).settled();
  expect(await s.get()).toEqual(created);
});

test("a given provider status or state is replaced whole, and the other is left alone", async () => {
  const s = await shoot();
  const seen: unknown[] = [];
  s.run({
    async reconcile(operation) {
      await operation.patchStatus({
        providerStatus: { a: { b: 1, c: 2 } },
        state: { x: 1 },
        egressCIDRs: ["1.2.3.4/32"],
      });
      await operation.patchStatus({ providerStatus: { a: { d: 3 } } });
      seen.push((await s.get())?.status);
      await operation.patchStatus({ state: { y: 2 }, egressCIDRs: null });
      const writes = s.proxy.writes().length;
      await operation.patchStatus({ state: { y: 2 } });
      seen.push(s.proxy.writes().length - writes);
    },
  });
  await s.create();
  const { providerStatus, state, egressCIDRs } = (await s.reaches("Create Succeeded")).status!;
  expect(seen).toMatchObject([{ state: { x: 1 }, egressCIDRs: ["1.2.3.4/32"] }, 0]);
  expect([providerStatus, state, egressCIDRs]).toEqual([{ a: { d: 3 } }, { y: 2 }, undefined]);
});

test("a failure is reported with its codes and without credentials, waits for its backoff, and is cleared by success", async () => {
  const s = await shoot();
  const coded = new InfrastructureError("full", { codes: ["ERR_INFRA_QUOTA_EXCEEDED", "ERR_INFRA_DEPENDENCIES"] });
  const failures = [
    new Error("denied for hunter2"),
    new AggregateError([new Error("x", { cause: coded })], "denied again"),
  ];
  const { settled, lines } = s.run(
    {
      async reconcile({ conceal }) {
        conceal("hunter2");
        const failure = failures.shift();
        if (failure) throw failure;
      },
    },
    { errorCodes: (message) => (message.includes("denied") ? ["ERR_INFRA_UNAUTHORIZED"] : []) },
  );
  await s.create();
  expect((await s.reaches("Create Error")).status).toMatchObject({
    observedGeneration: 1,
    lastOperation: { progress: 50 },
    lastError: { description: "Create has failed: denied for [redacted]", codes: ["ERR_INFRA_UNAUTHORIZED"] },
  });
  await settled();
  expect(failures).toHaveLength(1);
  expect(JSON.stringify(lines)).not.toContain("hunter2");

  await s.ask("reconcile");
  const again = await s.reaches("Create Error: .*again");
  expect(again.status?.lastError?.codes).toEqual(["ERR_INFRA_DEPENDENCIES", "ERR_INFRA_QUOTA_EXCEEDED"]);
  await s.ask("reconcile");
  expect((await s.reaches("Create Succeeded")).status).not.toHaveProperty("lastError");
});

test("a missing Cluster is an error that is tried again", async () => {
  const s = await shoot();
  await s.admin.delete(ShootCluster.partial({ metadata: { name: s.namespace } }));
  s.run({}, { backoff: { initial: 50, max: 200 } });
  await s.create();
  await s.reaches("Create Error: .*the Cluster .* does not exist");
  await s.setShoot({});
  await s.reaches("Create Succeeded");
});

test("nothing is done while the Shoot has failed, and the work is taken up afterwards", async () => {
  const s = await shoot();
  await s.setShoot({ status: { lastOperation: { state: "Failed" } } });
  const created = await s.create();
  await s.run({}).settled();
  expect(await s.get()).toEqual(created);
  await s.setShoot({ status: { lastOperation: { state: "Processing" } } });
  await s.reaches("Create Succeeded");
});

test("without the need for the annotation, a change of the spec or of the Cluster is enough", async () => {
  const s = await shoot();
  const reconcile = spy();
  const { settled } = s.run({ reconcile }, { ignoreOperationAnnotation: true });
  await s.create();
  await settled();
  await s.patch({ spec: { region: "east" } });
  await settled();
  await s.setShoot({ spec: {} });
  await settled();
  expect(reconcile.mock.calls.map(([{ type }]) => type)).toEqual(["Create", "Reconcile", "Reconcile"]);
});

test("a Secret in another namespace is refused unless that is allowed", async () => {
  const [s, other] = [await shoot(), await shoot()];
  await other.admin.create(Secret.of({ metadata: other.at("cloud"), stringData: { key: "värde" } }));
  let data: unknown;
  const reconcile = async (operation: Operation) => {
    ({ data } = await operation.secret());
  };
  const strict = s.run({ reconcile });
  await s.create({ secretRef: other.at("cloud") });
  const refused = await s.reaches("Create Error: .*spec.secretRef.namespace");
  expect(refused.status?.lastError?.codes).toEqual(["ERR_CONFIGURATION_PROBLEM"]);
  expect(s.proxy.count({ path: "/secrets" })).toBe(0);
  await strict.stop();

  s.run({ reconcile }, { allowForeignSecrets: true });
  await s.reaches("Create Succeeded");
  expect(data).toEqual({ key: "värde" });
});

test("a failed delete keeps the finalizer, and a forced one skips the cloud", async () => {
  const s = await shoot();
  const remove = spy().mockRejectedValue(new Error("rejected"));
  s.run({ delete: remove });
  await s.create();
  await s.reaches("Create Succeeded");
  await leaveTerraformObjects(s);
  await s.remove();
  expect((await s.reaches("Delete Error")).metadata.finalizers).toEqual([FINALIZER]);
  expect(await s.terraformObjects()).toHaveLength(3);

  await s.setShoot({ metadata: { annotations: { "confirmation.gardener.cloud/force-deletion": "true" } } });
  await s.ask("reconcile");
  await expect.poll(s.get).toBeUndefined();
  expect([remove.mock.calls.length, await s.terraformObjects()]).toEqual([1, []]);
});

test("a migration releases the object and Terraform's, keeps the state, and leaves the cloud alone", async () => {
  const s = await shoot();
  const reconciler = { reconcile: vi.fn((op: Operation) => op.patchStatus({ state: { a: 1 } })), delete: spy() };
  const { settled } = s.run(reconciler);
  await s.create();
  await s.reaches("Create Succeeded");
  await leaveTerraformObjects(s);
  await s.ask("migrate");
  const migrated = await s.reaches("Migrate Succeeded");
  expect([migrated.metadata.finalizers, migrated.status?.state]).toEqual([undefined, { a: 1 }]);
  expect(await s.terraformObjects()).toEqual([]);

  await s.ask("reconcile");
  await settled();
  await s.remove();
  await settled();
  expect([reconciler.reconcile.mock.calls.length, reconciler.delete.mock.calls.length]).toEqual([1, 0]);
});

const encoded = (text: string) => ({ terraformState: { data: btoa(text), encoding: "base64" } });

test.for([
  ["only in the ConfigMap", undefined, "new", encoded("new")],
  ["newer in the ConfigMap", encoded("old"), "new", encoded("new")],
  ["only in the status", encoded("old"), "", encoded("old")],
  ["blank after a run began", undefined, "", encoded("")],
  ["another strategy's", { a: 1 }, "old", { a: 1 }],
] as const)("a migration carries a state that is %s", async ([, state, text, expected]) => {
  const s = await shoot();
  await leaveTerraformObjects(s);
  await s.admin.apply(ConfigMap.of({ metadata: s.at("net.infra.tf-state"), data: { "terraform.tfstate": text } }));
  await s.create({}, { "gardener.cloud/operation": "migrate" });
  await s.setStatus({ state });
  s.run({});
  expect((await s.reaches("Migrate Succeeded")).status?.state).toEqual(expected);
  expect(await s.terraformObjects()).toEqual([]);
});

test("an object that the selector refuses can still be deleted", async () => {
  const s = await shoot();
  s.run(
    {},
    {
      select() {
        throw new Error("unknown format");
      },
    },
  );
  await s.create();
  await s.reaches("Create Error: .*unknown format");
  await s.remove();
  expect(await s.get()).toBeUndefined();
});

test("a postponed operation begins again, with no error and no backoff", async () => {
  const s = await shoot();
  const reconcile = spy().mockRejectedValueOnce(new Postponed("busy", 10));
  s.run({ reconcile });
  await s.create();
  await s.reaches("Create Succeeded");
  expect(reconcile.mock.calls.map(([{ infrastructure }]) => infrastructure.status?.lastError)).toEqual([
    undefined,
    undefined,
  ]);
});

test("the cleanup fails and removes nothing while a Terraform Pod cannot be stopped", async () => {
  const s = await shoot();
  await leaveTerraformObjects(s);
  const labels = { "terraformer.gardener.cloud/name": "net", "terraformer.gardener.cloud/purpose": "infra" };
  const spec = { containers: [{ name: "main", image: "none" }] };
  await s.admin.create(Pod.of({ metadata: { ...s.at("apply"), labels }, spec }));
  await s.admin.create(Pod.of({ metadata: s.at("unrelated"), spec }));
  const heal = s.proxy.answer({ method: "DELETE", path: "/pods" }, { status: 403 });
  s.run({}, { backoff: { initial: 50, max: 200 } });
  await s.create({}, { "gardener.cloud/operation": "migrate" });
  await s.reaches("Migrate Error");
  expect(await s.terraformObjects()).toHaveLength(3);

  heal();
  await s.reaches("Migrate Succeeded");
  const pods = await s.admin.list(Pod, { namespace: s.namespace });
  expect([pods.map(({ metadata }) => metadata.name), await s.terraformObjects()]).toEqual([["unrelated"], []]);
});

test("a restore waits for its state, and goes to the strategy that the selector names", async () => {
  const s = await shoot();
  const restored: unknown[] = [];
  const { settled } = s.run(
    {},
    {
      select: ({ type, infrastructure }) => `${type} by ${String(infrastructure.status?.state?.["by"])}`,
      reconciler: (strategy) => ({
        reconcile: spy(),
        delete: spy(),
        restore: async ({ infrastructure }) => void restored.push(strategy, infrastructure.metadata.finalizers),
      }),
    },
  );
  await s.create({}, { "gardener.cloud/operation": "wait-for-state" });
  await s.setStatus({ state: { by: "hand" } });
  await settled();
  expect((await s.get())?.status).toEqual({ state: { by: "hand" } });
  await s.ask("restore");
  await s.reaches("Restore Succeeded");
  await settled();
  expect(restored).toEqual(["Restore by hand", [FINALIZER]]);
});

const untilStopped = async (operation: Operation) => {
  await operation.progress(5, "waiting");
  await aborted(operation.signal);
  await operation.patchStatus({ state: { saved: true } });
  operation.signal.throwIfAborted();
};

test("an operation that times out still saves its state and its error", async () => {
  const s = await shoot();
  s.run({ reconcile: untilStopped }, { timeout: 100 });
  await s.create();
  expect((await s.reaches("Create Error: .*longer than 100 ms")).status?.state).toEqual({ saved: true });
});

test("a stop lets an operation save its state, and the next start goes on with it", async () => {
  const s = await shoot();
  const first = s.run({ reconcile: untilStopped }, {}, { shutdownTimeout: 600_000 });
  await s.create();
  await s.reaches("Create Processing: waiting");
  await first.stop();
  expect((await s.reaches("Create Processing")).status?.state).toEqual({ saved: true });
  s.run({});
  await s.reaches("Create Succeeded");
});
