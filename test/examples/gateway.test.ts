import { type Client, Cluster, type KubeObject, type Manager } from "espalier";
import {
  ConfigMap,
  Deployment,
  Event,
  HorizontalPodAutoscaler,
  Ingress,
  Namespace,
  Pod,
  PodDisruptionBudget,
  Secret,
  Service,
} from "espalier/kinds";
import { installWebhooks, settled } from "espalier/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { Gateway } from "../../examples/gateway/kind.ts";
import gatewayOperator from "../../examples/gateway/operator.ts";
import { createAuthority } from "../../src/testing/authority.ts";
import { applyAll, connectAs, manifests } from "../codegen/manifests/deploy.ts";
import { sharedPlane, uniqueName } from "../harness/plane.ts";

vi.stubEnv("ESPALIER_LOG_LEVEL", "silent");

const NAME = "gateway-operator";
const BASE = { image: "example.com/gateway:1", configSecret: "config" };

/** Runs the operator as its Deployment would: under its generated account, with an elected leader and its webhooks. */
async function deployed() {
  const plane = await sharedPlane();
  const warnings: string[] = [];
  const home = await Cluster.connect({ kubeconfig: plane.kubeconfig, onWarning: (text) => warnings.push(text) });
  onTestFinished(() => home.close());
  const admin = home.live;
  const namespace = uniqueName("gateway");
  const labels = {
    "pod-security.kubernetes.io/enforce": "restricted",
    "pod-security.kubernetes.io/warn": "restricted",
  };
  await admin.create(Namespace.of({ metadata: { name: namespace, labels } }));

  const objects = manifests((cluster) => gatewayOperator({ cluster }), {
    namespace,
    webhookCa: (await createAuthority()).cert,
  });
  await applyAll(admin, objects);
  const { cluster, refused } = await connectAs(plane, { name: NAME, namespace }, objects);

  const manager = gatewayOperator({ cluster });
  const stop = new AbortController();
  const running = manager.run({ signal: stop.signal, leaderElection: { namespace } });
  const webhooks = await installWebhooks(home, manager, { namespace });
  onTestFinished(async () => {
    await webhooks.stop();
    stop.abort();
    await running;
    await admin.deleteAll(Gateway, { namespace });
  });
  await manager.ready;

  const at = (name: string) => ({ name, namespace });
  return { admin, manager, cluster, objects, at, warnings, refused, ...actions(admin, manager, at) };
}

function actions(admin: Client, manager: Manager, at: (name: string) => { name: string; namespace: string }) {
  const write = async (object: KubeObject) => {
    await admin.apply(object);
    await settled(manager);
  };
  return {
    setSpec: (spec: Partial<Gateway["spec"]> = {}) =>
      write(Gateway.of({ metadata: at("shop"), spec: { ...BASE, ...spec } })),
    setConfig: (config: string, labels?: Record<string, string>) =>
      write(Secret.of({ metadata: { ...at("config"), labels }, stringData: { "config.json": config } })),
    deployment: async () => (await admin.get(Deployment, at("gateway-shop")))!,
    status: async () => (await admin.get(Gateway, at("shop")))?.status,
  };
}

test("the server accepts the operator's manifests and its Pod, and its account can do no more than it needs", async () => {
  const { admin, cluster, objects, at, warnings } = await deployed();
  expect(objects.map(({ kind }) => kind).join(" ")).toBe(
    "CustomResourceDefinition ServiceAccount ClusterRole ClusterRoleBinding Role RoleBinding Deployment " +
      "PodDisruptionBudget Service MutatingWebhookConfiguration ValidatingWebhookConfiguration",
  );
  const { spec } = (await admin.get(Deployment, at(NAME)))!.spec!.template;
  await admin.create(Pod.of({ metadata: at("operator"), spec }), { dryRun: true });
  expect(warnings).toEqual([]);
  const lax = Pod.of({ metadata: at("lax"), spec: { ...spec!, securityContext: {} } });
  await expect(admin.create(lax, { dryRun: true })).rejects.toThrow("violates PodSecurity");

  for (const attempt of [
    () => cluster.live.list(ConfigMap),
    () => cluster.live.create(Secret.of({ metadata: at("mine") })),
    () => cluster.live.create(Gateway.of({ metadata: at("mine"), spec: BASE })),
  ]) {
    await expect(attempt()).rejects.toMatchObject({ code: 403 });
  }
});

test("a Gateway waits for its Secret, rolls when that changes, and reports when it is ready", async () => {
  const { admin, manager, at, setSpec, setConfig, deployment, status, refused, warnings } = await deployed();
  await setSpec({ replicas: 2 });
  expect((await status())?.conditions).toMatchObject([{ status: "False", reason: "ConfigMissing" }]);
  expect(await admin.list(Event, at(""))).toMatchObject([{ reason: "ConfigMissing" }]);
  expect(await deployment()).toBeUndefined();

  await setConfig("{}");
  expect((await status())?.conditions).toMatchObject([{ status: "False", reason: "RollingOut" }]);
  const first = await deployment();
  const counts = { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
  await admin.patchStatus(first, { type: "merge", body: { status: { ...counts, observedGeneration: 1 } } });
  await settled(manager);
  expect(await status()).toMatchObject({ image: BASE.image, readyReplicas: 2, conditions: [{ status: "True" }] });

  const { resourceVersion } = (await deployment()).metadata;
  await setConfig("{}", { touched: "yes" });
  expect((await deployment()).metadata.resourceVersion).toBe(resourceVersion);
  await setConfig('{ "routes": [] }');
  expect((await deployment()).spec?.template.metadata).not.toEqual(first.spec?.template.metadata);
  expect((await status())?.conditions).toMatchObject([{ status: "False", reason: "RollingOut" }]);

  await admin.delete(Service.of({ metadata: at("gateway-shop") }));
  await admin.delete(Secret.of({ metadata: at("config") }));
  await setConfig("{}");
  expect(await admin.get(Service, at("gateway-shop"))).toBeDefined();
  expect([...refused, ...warnings]).toEqual([]);
});

test("the Ingress, the budget and the autoscaler come and go with the spec", async () => {
  const { admin, manager, at, setSpec, setConfig, deployment, status, refused } = await deployed();
  const key = at("gateway-shop");
  const optional = () =>
    Promise.all([
      admin.get(Ingress, key),
      admin.get(PodDisruptionBudget, key),
      admin.get(HorizontalPodAutoscaler, key),
    ]);
  await setConfig("{}");
  await setSpec({ replicas: 3 });
  expect(await optional()).toEqual([undefined, undefined, undefined]);

  const expose = { host: "shop.example.com", tlsSecret: "tls" };
  await setSpec({ expose, disruptionBudget: true, autoscaling: { min: 2, max: 9, cpuPercent: 50 } });
  expect(await optional()).toMatchObject([
    { spec: { tls: [{ hosts: [expose.host] }], rules: [{ host: expose.host }] } },
    { spec: { maxUnavailable: 1 } },
    { spec: { minReplicas: 2, maxReplicas: 9 } },
  ]);
  expect((await status())?.url).toBe("https://shop.example.com");
  expect((await deployment()).spec?.replicas).toBe(3);
  await admin.scale(await deployment(), 7);
  await settled(manager);
  expect((await deployment()).spec?.replicas).toBe(7);

  await setSpec();
  expect(await optional()).toEqual([undefined, undefined, undefined]);
  expect((await deployment()).spec?.replicas).toBe(1);
  expect(await status()).not.toHaveProperty("url");
  expect(refused).toEqual([]);
});

test("the webhooks normalise a host, warn of plain HTTP, and refuse a host that is taken", async () => {
  const { admin, at, setSpec, warnings, refused } = await deployed();
  await setSpec({ expose: { host: "Shop.Example.com." } });
  expect((await admin.get(Gateway, at("shop")))?.spec.expose?.host).toBe("shop.example.com");
  expect(warnings).toEqual(["shop.example.com is served without TLS; set spec.expose.tlsSecret"]);
  await setSpec({ expose: { host: "shop.example.com" }, logLevel: "debug" });

  const rival = Gateway.of({ metadata: at("rival"), spec: { ...BASE, expose: { host: "SHOP.example.com" } } });
  await expect(admin.create(rival)).rejects.toThrow("another Gateway has the host shop.example.com");
  expect(refused).toEqual([]);
});
