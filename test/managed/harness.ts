import { beforeAll, expect, onTestFinished } from "vitest";
import type { Client, KindRef, KubeObject } from "../../src/index.ts";
import { ConfigMap, Deployment, Secret } from "../../src/kinds/index.ts";
import { ManagedResource, type ManagedResourcesOptions, managedResources } from "../../src/managed/index.ts";
import { installKinds, settled } from "../../src/testing/index.ts";
import { memoryLog, workspace } from "../harness/operator.ts";
import { sharedPlane } from "../harness/plane.ts";

// On a loaded machine a control plane can take most of a test's time to start.
beforeAll(sharedPlane);

export const GARDENER = "resources.gardener.cloud/";

/** Runs the operator until the test ends. */
export function runOperator(options: ManagedResourcesOptions) {
  const log = memoryLog();
  const manager = managedResources({ log, shutdownTimeout: 0, ...options });
  const abort = new AbortController();
  const running = manager.run({ signal: abort.signal });
  const stop = () => {
    abort.abort();
    return running;
  };
  onTestFinished(stop);
  return { manager, stop, lines: log.lines, settled: () => settled(manager) };
}

let installing: Promise<void> | undefined;

/** A namespace with helpers for bundles in it. `run` starts an operator that serves this namespace alone. */
export async function bundles() {
  const space = await workspace();
  const { admin, at, namespace, cluster } = space;
  await (installing ??= installKinds({ live: admin }, [ManagedResource]));

  const store = (name: string, content: string | readonly object[]) => {
    const text = typeof content === "string" ? content : content.map((one) => `---\n${JSON.stringify(one)}\n`).join("");
    return admin.apply(Secret.of({ metadata: at(name), stringData: { "objects.yaml": text } }));
  };
  const get = async (name = "app") => admin.get(ManagedResource, at(name));
  const condition = async (type: string, name = "app") =>
    (await get(name))?.status?.conditions?.find((one) => one.type === `Resources${type}`);
  return {
    ...space,
    store,
    get,
    condition,
    run: (options: Partial<ManagedResourcesOptions> = {}) => runOperator({ cluster, namespace, ...options }),
    /** A bundle with one Secret of the same name. */
    put: async (content: string | readonly object[], { name = "app", spec = {}, annotations = {} } = {}) => {
      await store(name, content);
      const metadata = { ...at(name), annotations };
      return admin.apply(ManagedResource.of({ metadata, spec: { secretRefs: [{ name }], ...spec } }), { force: true });
    },
    /** Waits until a condition has that reason, and returns its message. */
    until: async (type: string, reason: string, name = "app") => {
      await expect.poll(async () => condition(type, name)).toMatchObject({ reason });
      return (await condition(type, name))?.message;
    },
    map: (name: string, data: Record<string, string> = {}, annotations: Record<string, string> = {}) =>
      ConfigMap.of({ metadata: { ...at(name), annotations }, data }),
    maps: async (client = admin) => (await client.list(ConfigMap, { namespace })).map(({ metadata }) => metadata.name),
    deployment: (name: string, spec: object = {}, annotations: Record<string, string> = {}) =>
      Deployment.of({
        metadata: { ...at(name), annotations },
        spec: {
          selector: { matchLabels: { app: name } },
          template: { metadata: { labels: { app: name } }, spec: { containers: [{ name: "main", image: "app:1" }] } },
          ...spec,
        },
      }),
    merge: (object: KubeObject, body: object, fieldManager = "someone") =>
      admin.patch(object, { type: "merge", body }, { fieldManager }),
  };
}

/** The shared planes have no garbage collector, which is what ends a deletion in the foreground. */
export async function finishDeletion(client: Client, kind: KindRef, key: { name: string; namespace: string }) {
  await expect.poll(async () => (await client.get(kind, key))?.metadata.deletionTimestamp).toBeDefined();
  const object = { apiVersion: kind.apiVersion, kind: kind.kind, metadata: key };
  await client.patch(object, { type: "merge", body: { metadata: { finalizers: null } } });
}
