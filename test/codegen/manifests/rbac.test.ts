import { expect, onTestFinished, test } from "vitest";
import { valueAt } from "../../../src/api/json.ts";
import { bindingOf } from "../../../src/codegen/manifests/rbac.ts";
import {
  type Cluster,
  type ControllerOptions,
  combineFleets,
  type KubeObject,
  kubeconfigSecrets,
  Manager,
  type ManagerOptions,
  references,
  type Stored,
  staticFleet,
  tokenRenewal,
  watch,
} from "../../../src/index.ts";
import {
  type ClusterRole,
  ConfigMap,
  Deployment,
  Lease,
  Node,
  type PolicyRule,
  Secret,
  ServiceAccount,
} from "../../../src/kinds/index.ts";
import { settled } from "../../../src/testing/index.ts";
import { Gadget, memoryLog, Widget, workspace } from "../../harness/operator.ts";
import { secondPlane, sharedPlane, uniqueName } from "../../harness/plane.ts";
import { applyAll, connectAs, manifests } from "./deploy.ts";

const READ = "get,list,watch";
const OWN = "create,delete,get,list,patch,update,watch";
const reconcile = () => {};

/** One line a resource, without the Leases of the default election. */
function rights(
  add: (manager: Manager) => void,
  side: "home" | "fleet" = "home",
  more?: (home: Cluster) => Partial<ManagerOptions>,
) {
  const build = (cluster: Cluster) => {
    const manager = new Manager({ name: "op", cluster, log: memoryLog(), ...more?.(cluster) });
    add(manager);
    return manager;
  };
  return linesOf(manifests(build, { for: side })).filter((line) => !line.startsWith("op-system leases"));
}

function linesOf(objects: KubeObject[]): string[] {
  return objects
    .flatMap((role) =>
      ((valueAt(role, "rules") ?? []) as PolicyRule[]).flatMap(({ resources = [], resourceNames = [], verbs }) =>
        resources.map((resource) =>
          [role.metadata.namespace ?? "all", resource, ...resourceNames, verbs.join()].join(" "),
        ),
      ),
    )
    .sort();
}

const widgets = (options: ControllerOptions<Stored<typeof Widget>>) => (manager: Manager) =>
  manager.controller(Widget, { reconcile, ...options });

test("a controller with a namespace gets a Role, and a ClusterRole only for what lies outside it", () => {
  const watches = [references(Secret, () => "a"), watch(Node), watch(Deployment, { namespace: "b" })];
  expect(rights(widgets({ namespace: "a", owns: [ConfigMap], watches }))).toEqual([
    `a configmaps ${OWN}`,
    "a events create,patch",
    `a secrets ${READ}`,
    `a widgets ${READ}`,
    "a widgets/finalizers update",
    "a widgets/status patch",
    `all nodes ${READ}`,
    `b deployments ${READ}`,
  ]);
});

test("a finalizer needs patch, a cluster-scoped kind's Events go to default, and a built-in kind's status is not granted", () => {
  expect(rights((manager) => manager.controller(Gadget, { finalize: reconcile }))).toEqual([
    "all gadgets get,list,patch,watch",
    "all gadgets/status patch",
    "default events create,patch",
  ]);
  expect(rights((manager) => manager.controller(Node, { reconcile }))).toEqual([
    `all nodes ${READ}`,
    "default events create,patch",
  ]);
});

test("permissions take a subresource, names, a namespace and a wildcard", () => {
  const declaring = (...permissions: NonNullable<ControllerOptions<never>["permissions"]>) =>
    rights((manager) => manager.controller(Widget, { namespace: "a", permissions }));
  expect(
    declaring(
      { kind: Deployment, subresource: "scale", verbs: ["patch"] },
      { kind: Secret, names: ["key"], namespace: "b", verbs: ["get"] },
      { kind: Widget, namespace: "*", verbs: ["list"] },
    ),
  ).toEqual(["a deployments/scale patch", "a widgets get,watch", "all widgets list", "b secrets key get"]);
  expect(declaring({ kind: "*", verbs: ["*"], namespace: "*" })).toEqual(["all * *"]);
  expect(() => declaring({ kind: Secret, names: [], verbs: ["get"] })).toThrow("has an empty name, or none");
});

test("home and fleet are apart, unless the home cluster is a member", () => {
  const add = (manager: Manager) => {
    manager.controller(Widget, { clusters: "fleet" });
    manager.controller(Secret, tokenRenewal({ namespace: "fleet" }));
  };
  const fromSecrets = () => ({ fleet: kubeconfigSecrets({ namespace: "more" }) });
  expect(rights(add, "fleet", fromSecrets)).toEqual([`all widgets ${READ}`]);
  expect(rights(add, "home", fromSecrets)).toEqual([
    "fleet events create,patch",
    "fleet secrets get,list,patch,watch",
    "more events create,patch",
    "more secrets list,watch",
  ]);
  expect(rights(add, "home", (home) => ({ fleet: combineFleets([staticFleet([home])]) }))).toContain(
    `all widgets ${READ}`,
  );
});

test("a sharded hub-and-spoke operator does all its work under its generated roles", async () => {
  const name = uniqueName("hub");
  const [homePlane, spokePlane] = await Promise.all([sharedPlane(), secondPlane()]);
  const { admin, namespace, at } = await workspace();
  const { admin: spokeAdmin } = await workspace({ plane: spokePlane, namespace });
  const log = memoryLog();
  const build = (cluster: Cluster, spokes: Cluster[] = []) => {
    const manager = new Manager({ name, cluster, log, fleet: staticFleet(spokes), sharding: { namespace }, crds: [] });
    manager.controller(Widget, {
      namespace,
      owns: [{ kind: ConfigMap, clusters: "fleet" }],
      async reconcile({ spec }, ctx) {
        for (const part of spec.parts) {
          const child = ConfigMap.of({ metadata: { name: part }, data: { text: spec.text } });
          if (part === "applied") await ctx.in("spoke").apply(child);
          else await ctx.in("spoke").reconcileResource(child, (draft) => (draft.data = { text: spec.text }));
        }
        await ctx.prune();
        ctx.event({ reason: "Copied", message: "done" });
        await ctx.setStatus({ text: spec.text });
      },
    });
    return manager;
  };

  const account = { name, namespace };
  const [atHome, inFleet] = [manifests(build, { namespace }), manifests(build, { for: "fleet" })];
  expect(linesOf(inFleet)).toEqual([`all configmaps ${OWN}`]);
  expect(linesOf(atHome).filter((line) => !line.startsWith(namespace))).toEqual([]);
  await applyAll(admin, atHome);
  const binding = bindingOf(inFleet[0] as ClusterRole, account);
  await applyAll(spokeAdmin, [...inFleet, ServiceAccount.of({ metadata: account }), binding]);
  const home = await connectAs(homePlane, account, atHome);
  const spoke = await connectAs(spokePlane, account, inFleet, "spoke");

  const manager = build(home.cluster, [spoke.cluster]);
  const stop = new AbortController();
  const running = manager.run({ signal: stop.signal });
  onTestFinished(() => (stop.abort(), running));
  const copies = async () => (await spokeAdmin.list(ConfigMap, { namespace })).map(({ data }) => data?.["text"]);
  const widget = (text: string, ...parts: string[]) => Widget.of({ metadata: at("one"), spec: { text, parts } });
  await admin.apply(widget("a", "applied", "pruned", "updated"));
  await expect.poll(copies).toEqual(["a", "a", "a"]);
  await admin.apply(widget("b", "applied", "updated"));
  await expect.poll(copies).toEqual(["b", "b"]);
  await settled(manager);
  await admin.delete(widget(""));
  await expect.poll(() => admin.get(Widget, at("one"))).toBeUndefined();
  expect(await copies()).toEqual([]);

  stop.abort();
  await running;
  expect((await admin.list(Lease, { namespace })).filter(({ spec }) => spec?.holderIdentity)).toEqual([]);
  expect([...home.refused, ...spoke.refused, ...log.lines.filter(({ level }) => level === "error")]).toEqual([]);
});
