import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Cluster } from "espalier";
import { Infrastructure } from "espalier/infrastructure";
import { ConfigMap, Secret } from "espalier/kinds";
import type { AzureEmulator } from "espalier/testing";
import { KEY, OPERATION, requestNetwork } from "./network.ts";

/** What a step works with. */
export interface Stage {
  readonly source: Cluster;
  readonly target: Cluster;
  readonly azure: AzureEmulator;
  readonly signal: AbortSignal;
}

const NETWORK = Infrastructure.partial({ metadata: KEY });
const PATIENCE = 10 * 60_000;

/** They run in this order, and each throws if the servers or the emulator do not hold what it expects. */
export const STEPS: Readonly<Record<string, (stage: Stage) => Promise<void>>> = {
  async "Terraform creates the network (its provider sleeps for 20 s after the resource group)"(stage) {
    const { source, azure } = stage;
    await requestNetwork(source, azure.credentials, "reconcile");
    const created = await follow(stage, source, "Create");
    check(created?.status?.state?.["terraformState"] !== undefined, "the status holds Terraform's state");
    check((await terraformObjects(source)).length === 3, "Terraform's three objects are stored");
    check(azure.resources().length === 8, "Azure holds 8 resources:");
    for (const { type, name } of azure.resources()) console.log(`        ${type}  ${name}`);
  },

  async "An annotation moves it to the flow"(stage) {
    const { source } = stage;
    const before = await source.live.get(Infrastructure, KEY);
    await annotate(source, { "azure.provider.extensions.gardener.cloud/use-flow": "true", [OPERATION]: "reconcile" });
    const moved = await follow(stage, source, "Reconcile");
    check(moved?.status?.state?.["kind"] === "InfrastructureState", "the status holds the flow's state");
    check((await terraformObjects(source)).length === 0, "Terraform's objects are gone");
    checkUnchanged(stage, before, moved);
  },

  async "The first control plane lets go of it"(stage) {
    const requests = stage.azure.requests.length;
    await annotate(stage.source, { [OPERATION]: "migrate" });
    const migrated = await follow(stage, stage.source, "Migrate");
    check(!migrated?.metadata.finalizers?.length, "the finalizer is gone");
    check(stage.azure.requests.length === requests, "Azure was not called");
  },

  async "The second control plane restores it from the state"(stage) {
    const { source, target, azure } = stage;
    const before = await source.live.get(Infrastructure, KEY);
    await source.live.delete(NETWORK);
    await requestNetwork(target, azure.credentials, "wait-for-state");
    await target.live.patchStatus(NETWORK, { type: "merge", body: { status: { state: before?.status?.state } } });
    await annotate(target, { [OPERATION]: "restore" });
    checkUnchanged(stage, before, await follow(stage, target, "Restore"));
  },

  async "Deleting it leaves nothing"(stage) {
    const { source, target, azure } = stage;
    await target.live.delete(NETWORK);
    await follow(stage, target, "Delete");
    check(azure.resources().length === 0, "Azure holds no resource");
    const left = [...(await terraformObjects(source)), ...(await terraformObjects(target))];
    check(left.length === 0, "neither control plane holds a Terraform object");
  },
};

function annotate({ live }: Cluster, annotations: Record<string, string>): Promise<unknown> {
  return live.patch(NETWORK, { type: "merge", body: { metadata: { annotations } } });
}

/** Prints an operation's progress until it has succeeded, and returns the object if that still exists. */
async function follow({ signal }: Stage, { live }: Cluster, type: string): Promise<Infrastructure | undefined> {
  const deadline = Date.now() + PATIENCE;
  let shown = "";
  while (Date.now() < deadline) {
    const object = await live.get(Infrastructure, KEY);
    if (!object) return undefined;
    const last = object.status?.lastOperation;
    if (last?.type === type) {
      if (last.state === "Error") throw new Error(last.description);
      const line = `   ${String(last.progress).padStart(3)}%  ${last.description}`;
      if (line !== shown) console.log((shown = line));
      if (last.state === "Succeeded" && type !== "Delete" && !object.metadata.annotations?.[OPERATION]) return object;
    }
    await sleep(50, undefined, { signal });
  }
  throw new Error(`${type} did not end in time`);
}

async function terraformObjects({ live }: Cluster): Promise<string[]> {
  const { namespace } = KEY;
  const all = [...(await live.list(ConfigMap, { namespace })), ...(await live.list(Secret, { namespace }))];
  return all.map(({ metadata }) => metadata.name).filter((name) => name.includes(".infra.tf-"));
}

function checkUnchanged({ azure }: Stage, before: Infrastructure | undefined, after: Infrastructure | undefined): void {
  const reported = (object?: Infrastructure) => [object?.status?.providerStatus, object?.status?.egressCIDRs];
  const egress = after?.status?.egressCIDRs?.join(", ");
  check(isDeepStrictEqual(reported(before), reported(after)), `the provider status is the same, and so is ${egress}`);
  const deleted = azure.requests.some(({ method }) => method === "DELETE");
  check(!deleted && azure.resources().every(({ id }) => azure.creations(id) === 1), "nothing was deleted or recreated");
}

function check(holds: boolean, claim: string): void {
  if (!holds) throw new Error(`it is not true that ${claim}`);
  console.log(`     ok  ${claim}`);
}
