import { expect } from "vitest";
import type { Client, Input, ManagerOptions } from "../../src/index.ts";
import {
  Infrastructure,
  type InfrastructureControllerOptions,
  type Reconciler,
  ShootCluster,
  infrastructureController,
} from "../../src/infrastructure/index.ts";
import { ConfigMap, Secret } from "../../src/kinds/index.ts";
import { installKinds } from "../../src/testing/index.ts";
import { connect, runManager, workspace } from "../harness/operator.ts";
import { sharedPlane } from "../harness/plane.ts";

export const OPERATION = "gardener.cloud/operation";
export const FINALIZER = "extensions.gardener.cloud/infrastructure";

let installed: Promise<void> | undefined;

/** The names of the Terraform objects that a namespace has. */
export async function terraformObjects(client: Client, namespace: string): Promise<string[]> {
  const all = [...(await client.list(ConfigMap, { namespace })), ...(await client.list(Secret, { namespace }))];
  return all.map(({ metadata }) => metadata.name).filter((name) => name.includes(".tf-"));
}

/** A namespace with its Cluster, and the means to drive an Infrastructure named `net` in it. */
export async function shoot() {
  await (installed ??= sharedPlane().then(async ({ kubeconfig }) =>
    installKinds(await connect(kubeconfig), [Infrastructure, ShootCluster]),
  ));
  const space = await workspace();
  const { admin, namespace } = space;
  const key = space.at("net");
  const stub = Infrastructure.partial({ metadata: key });
  const setShoot = (shoot: Record<string, unknown>) =>
    admin.apply(ShootCluster.of({ metadata: { name: namespace }, spec: { shoot, cloudProfile: {} } }));
  await setShoot({});
  const get = () => admin.get(Infrastructure, key);
  const patch = (body: object) => admin.patch(stub, { type: "merge", body });

  return {
    ...space,
    key,
    get,
    patch,
    setShoot,
    ask: (operation: string) => patch({ metadata: { annotations: { [OPERATION]: operation } } }),
    setStatus: (status: object) => admin.patchStatus(stub, { type: "merge", body: { status } }),
    remove: () => admin.delete(stub),
    terraformObjects: () => terraformObjects(admin, namespace),
    create(spec: Partial<Input<Infrastructure["spec"]>> = {}, annotations: Record<string, string> = {}) {
      const whole = { type: "test", region: "west", secretRef: { name: "cloud" }, ...spec };
      return admin.apply(Infrastructure.of({ metadata: { ...key, annotations }, spec: whole }));
    },
    /** Waits for a last operation such as `Create Succeeded`, with no request pending. */
    async reaches(expected: string, timeout = 30_000): Promise<Infrastructure> {
      let object: Infrastructure | undefined;
      const describe = async () => {
        object = await get();
        const { type, state, description } = object?.status?.lastOperation ?? {};
        const pending = state === "Succeeded" && object?.metadata.annotations?.[OPERATION];
        return pending ? `asked to ${pending}` : `${type} ${state}: ${description}`;
      };
      await expect.poll(describe, { timeout, interval: timeout / 300 }).toMatch(new RegExp(`^${expected}`));
      return object!;
    },
    run(
      reconciler: Partial<Reconciler>,
      options: Partial<InfrastructureControllerOptions<string>> = {},
      manager: Partial<ManagerOptions> = {},
    ) {
      const nothing = async () => {};
      return runManager({ cluster: space.cluster, ...manager }, (built) =>
        infrastructureController(built, {
          type: "test",
          namespace,
          backoff: { initial: 600_000, max: 600_000 },
          select: () => "only",
          reconciler: () => ({ reconcile: nothing, delete: nothing, restore: nothing, ...reconciler }),
          ...options,
        }),
      );
    },
  };
}
