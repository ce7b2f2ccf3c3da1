import { Cluster } from "../cluster/cluster.ts";
import { type ControlPlane, type ControlPlaneOptions, startPreparedPlane } from "./control-plane.ts";
import { type Installable, installKinds } from "./install-kinds.ts";

export interface TestClusterOptions extends ControlPlaneOptions {
  /** Kinds whose CRDs to install, or the CRDs themselves. Default: none. */
  readonly kinds?: readonly Installable[] | undefined;
  /** Default: `home`, as for any cluster. */
  readonly name?: string | undefined;
  /** For a fleet's selectors. Default: none. */
  readonly labels?: Readonly<Record<string, string>> | undefined;
}

export interface TestCluster extends ControlPlane {
  /** Connected as the administrator, and closed by `stop`. */
  readonly cluster: Cluster;
}

/** Starts a real control plane, connects to it, and installs the kinds' CRDs. */
export async function startCluster(options: TestClusterOptions = {}): Promise<TestCluster> {
  const { kinds = [], name, labels, signal } = options;
  const plane = await startPreparedPlane(options, async (kubeconfig) => {
    const installer = await Cluster.connect({ kubeconfig, name });
    await installKinds(installer, kinds, { signal }).finally(() => installer.close());
  });
  try {
    const cluster = await Cluster.connect({ kubeconfig: plane.kubeconfig, name, labels });
    const stop = () => cluster.close().finally(plane.stop);
    return { ...plane, cluster, stop, [Symbol.asyncDispose]: stop };
  } catch (error) {
    await plane.stop();
    throw error;
  }
}
