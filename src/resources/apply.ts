import { type JsonObject, toDraft, valueAt, withFields } from "../api/json.ts";
import { groupKind } from "../api/kind.ts";
import { mergePatchBetween, mergePatched } from "../api/merge-patch.ts";
import type { KubeObject, ObjectShape, StoredObject, StoredUnlessTagged } from "../api/object.ts";
import { withoutStringData } from "../api/secret.ts";
import type { Client } from "../client/client.ts";
import { toDesired } from "./desired.ts";
import { digestOf, NoOp, plainlyMatches, sameContent } from "./drift.ts";
import { patchVersion } from "./edit.ts";
import { migrateFields } from "./field-migration.ts";
import { onLatest, read, readLive } from "./latest.ts";
import { appliedKey } from "./names.ts";
import { afterWrite, type AnyReconciled, logWrite } from "./outcome.ts";
import { admit, type Claim, dropRivals, mark, marksOn } from "./ownership.ts";
import { deleteTagged, isTagged } from "./tag.ts";

export interface SettleOptions {
  /** Default: the controller's in a reconcile, and `espalier` elsewhere. */
  readonly fieldManager?: string | undefined;
  /** On the first apply, also takes over the former writer's fields, so that those not desired are removed. */
  readonly adopt?: boolean | undefined;
}

/** A forced server-side apply that is sent only if the stored object differs from the desired one. */
export async function apply<O extends KubeObject>(
  client: Client,
  desired: O,
  options: SettleOptions = {},
): Promise<StoredUnlessTagged<O>> {
  const { object } = await settle(client, toDesired(desired), await read(client, desired), options);
  return object as StoredUnlessTagged<O>;
}

/** `draft` is consumed. `believed` may be out of date, or absent for an object that the cache does not hold. */
export async function settle(
  client: Client,
  draft: ObjectShape & { status?: unknown },
  believed: StoredObject | undefined,
  { claim, adopt, fieldManager = client.fieldManager }: SettleOptions & { readonly claim?: Claim },
): Promise<AnyReconciled> {
  if (isTagged(draft)) return logged(await deleteTagged(client, draft, believed, claim));
  if (draft.status && (await client.resolve(draft)).subresources.includes("status")) delete draft.status;
  if (claim) mark(draft, claim.owner, claim.owned);
  const desired = withoutStringData(draft);
  const key = appliedKey(fieldManager);
  delete desired.metadata.annotations?.[key];
  const digest = digestOf(desired);
  (desired.metadata.annotations ??= {})[key] = digest;

  const send = (existing: StoredObject | undefined, dryRun = false) =>
    client.apply(guarded(desired, existing), { fieldManager, force: true, dryRun }) as Promise<StoredObject>;

  const isSettled = async (existing: StoredObject) => {
    if (plainlyMatches(existing, desired)) return true;
    if (existing.metadata.annotations?.[key] !== digest || strategyPatch(existing, desired)) return false;
    const noOp = new NoOp(client, fieldManager, existing, desired);
    if (noOp.known) return true;
    const same = sameContent(existing, await send(existing, true));
    if (same) noOp.remember();
    return same;
  };

  const result = await onLatest(client, desired, believed, async (existing) => {
    const takingOver = existing !== undefined && claim !== undefined && admit(existing, claim, client.server.cluster);
    await claim?.prepare(!existing);
    if (existing && !takingOver && (await isSettled(existing))) return afterWrite(existing, existing);

    let current = existing;
    const isFirst = current?.metadata.annotations?.[key] === undefined;
    if (current && (takingOver || (isFirst && (claim ?? adopt)))) {
      current = await takeOver(client, current, desired, fieldManager, claim);
    }
    const patch = current && strategyPatch(current, desired);
    if (current && patch) {
      // What a patch sets is owned apart from what is applied, and would stay when a later apply drops it.
      const bare = { apiVersion: desired.apiVersion, kind: desired.kind, metadata: {} };
      current = await takeOver(client, await patchVersion(client, current, patch), bare, fieldManager);
    }
    const stored = await send(current);
    if (!plainlyMatches(stored, desired)) new NoOp(client, fieldManager, stored, desired).remember();
    return afterWrite(existing, stored);
  });
  return logged(result);

  function logged(reconciled: AnyReconciled): AnyReconciled {
    logWrite(client.log, reconciled.outcome === "deleted" ? "info" : "debug", reconciled.outcome, draft);
    return reconciled;
  }
}

const SCALED = new Set(["Deployment.apps", "StatefulSet.apps", "ReplicaSet.apps", "ReplicationController."]);

/** The body of an apply that can only land on the version that we have judged. */
function guarded(desired: ObjectShape, existing: StoredObject | undefined): ObjectShape {
  // No object has version 1: the server ignores it when it creates, and answers 409 if a stranger's object is there.
  if (!existing) return { ...desired, metadata: withFields(desired.metadata, { resourceVersion: "1" }) };
  // Without the UID, an object that was just deleted would come back.
  const { uid, resourceVersion } = existing.metadata;
  const body = { ...desired, metadata: withFields(desired.metadata, { uid, resourceVersion }) };
  // An apply that stops naming replicas would reset them to 1.
  if (!SCALED.has(groupKind(desired)) || valueAt(desired, "spec", "replicas") !== undefined) return body;
  return mergePatched(body, { spec: { replicas: valueAt(existing, "spec", "replicas") } }) as unknown as ObjectShape;
}

/** The server's default `rollingUpdate` is nobody's field, so an apply cannot remove it, and no other type allows it. */
function strategyPatch(existing: StoredObject, desired: ObjectShape): JsonObject | undefined {
  if (desired.apiVersion !== "apps/v1") return undefined;
  const field = desired.kind === "Deployment" ? "strategy" : "updateStrategy";
  const type = valueAt(desired, "spec", field, "type") ?? "RollingUpdate";
  if (type === "RollingUpdate" || !valueAt(existing, "spec", field, "rollingUpdate")) return undefined;
  return { spec: { [field]: { type, rollingUpdate: null } } };
}

/** Drops other owners' claims and makes the former writer's fields ours. */
async function takeOver(
  client: Client,
  existing: StoredObject,
  desired: ObjectShape,
  fieldManager: string,
  claim?: Claim,
) {
  const draft = toDraft(existing);
  if (claim) dropRivals(draft, claim.owner);
  // What is still marked is shared with another controller, whose fields are not a former writer's.
  const shared = claim && marksOn(draft).some(([controller]) => controller !== claim.owner.controller);
  const entries = shared ? undefined : (await readLive(client, existing))?.metadata.managedFields;
  const managedFields = entries && migrateFields(entries, desired, fieldManager);
  if (managedFields) draft.metadata.managedFields = managedFields;
  const patch = mergePatchBetween(existing, draft);
  return patch ? patchVersion(client, existing, patch) : existing;
}
