import { onTestFinished } from "vitest";
import { z } from "zod";
import { Cluster, defineKind, type Logger, Manager, type ManagerOptions } from "../../src/index.ts";
import { Namespace } from "../../src/kinds/index.ts";
import { installKinds, settled, startFaultProxy } from "../../src/testing/index.ts";
import { type SharedPlane, sharedPlane, uniqueName } from "./plane.ts";

export const Widget = defineKind({
  group: "test.espalier.dev",
  version: "v1",
  kind: "Widget",
  spec: z.object({ text: z.string().default(""), parts: z.array(z.string()).default([]) }),
  status: z.object({ text: z.string(), count: z.int(), detail: z.record(z.string(), z.string()) }),
});

export const Gadget = defineKind({
  group: "test.espalier.dev",
  version: "v1",
  kind: "Gadget",
  scope: "Cluster",
  spec: z.object({ text: z.string().default("") }),
});

export type LogLine = Record<string, unknown> & { level: string; msg: string };

/** A logger that keeps its lines. */
export function memoryLog(lines: LogLine[] = [], bound: object = {}): Logger & { lines: LogLine[] } {
  const at =
    (level: string) =>
    (first: object | string, msg = "") =>
      void lines.push({ ...bound, level, ...(typeof first === "string" ? { msg: first } : { ...first, msg }) });
  const child = (fields: object) => memoryLog(lines, { ...bound, ...fields });
  return { lines, debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error"), child };
}

/** A connection that is closed when the test ends. */
export async function connect(kubeconfig: string, name?: string, labels?: Record<string, string>): Promise<Cluster> {
  const cluster = await Cluster.connect({ kubeconfig, name, labels, onWarning() {} });
  onTestFinished(() => cluster.close());
  return cluster;
}

const installed = new Map<string, Promise<void>>();

/**
 * A namespace of the test's own on a shared plane, with `Widget` and `Gadget` installed. `admin` reaches the server
 * directly, and `cluster` goes through `proxy`.
 */
export async function workspace({ plane, name, namespace = uniqueName("test") }: WorkspaceOptions = {}) {
  const { kubeconfig } = plane ?? (await sharedPlane());
  const direct = await connect(kubeconfig);
  if (!installed.has(kubeconfig)) installed.set(kubeconfig, installKinds(direct, [Widget, Gadget]));
  await Promise.all([installed.get(kubeconfig), direct.live.apply(Namespace.of({ metadata: { name: namespace } }))]);
  const proxy = await startFaultProxy({ kubeconfig });
  onTestFinished(() => proxy.stop());
  const cluster = await connect(proxy.kubeconfig, name);
  const at = (name: string) => ({ name, namespace });
  return { admin: direct.live, cluster, proxy, namespace, at };
}

interface WorkspaceOptions {
  readonly plane?: SharedPlane;
  readonly name?: string;
  readonly namespace?: string;
}

/** Runs a manager until the test ends. Managers with one name share their marks, so the default is unique. */
export function runManager(
  options: Omit<ManagerOptions, "name"> & { name?: string },
  build: (manager: Manager) => void,
) {
  const log = memoryLog();
  const manager = new Manager({ name: uniqueName("op"), log, ...options });
  build(manager);
  const abort = new AbortController();
  const running = manager.run({ signal: abort.signal });
  const stop = () => {
    abort.abort();
    return running;
  };
  onTestFinished(stop);
  const errors = () => log.lines.filter(({ level }) => level === "error");
  return { manager, lines: log.lines, errors, stop, settled: () => settled(manager) };
}
