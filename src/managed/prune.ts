import type { KindRef, ManifestObject, StoredObject } from "../index.ts";
import { PersistentVolumeClaim, type StatefulSet } from "../kinds/index.ts";
import { messageOf } from "../support/errors.ts";
import type { Delivery } from "./applier.ts";
import type { Finding } from "./conditions.ts";
import { describe, type Entry, groupOf, type Ref, refTo, typeOf } from "./inventory.ts";
import { COLLECTABLE, DESCRIPTION, GARDENER_FIELD_MANAGER, isBundleManager, isOn, ORIGIN, settingOf } from "./names.ts";
import { formatOrigin, type Origin, standingOf } from "./origin.ts";
import { CRD, definedBy } from "./plan.ts";
import { isApiError, type Target } from "./target.ts";
import { inParallel, wavesOf } from "./waves.ts";

// Contract: an object is deleted only if the inventory lists it, its marks say that it is ours and nobody else's, and
// it still has the UID and version at which that was seen. An entry stays until its object is gone or given up.

/** Another bundle that wants an object. It gets it only once its own inventory has it, so that nothing leaks. */
export interface Heir {
  readonly origin: Origin;
  readonly hasRecorded: boolean;
}

export interface PruneSetting {
  /** What the bundle still has, and the UIDs of that. */
  readonly wanted: readonly Ref[];
  readonly uids: ReadonlySet<string>;
  /** Whether to hand objects over and delete none, because what replaces them may not be in place. */
  readonly holdBack: boolean;
  readonly hasCollector: boolean;
  readonly heirOf: (ref: Ref) => Promise<Heir | undefined>;
}

export interface PruneResult {
  /** The entries that stay on record. */
  readonly left: readonly Entry[];
  readonly blockers: readonly Finding[];
  readonly failures: readonly Finding[];
}

/** Deletes in the reverse order of applying. A wave begins when the one before it has gone. */
export async function prune(delivery: Delivery, stale: readonly Entry[], setting: PruneSetting): Promise<PruneResult> {
  const left: Entry[] = [];
  const blockers: Finding[] = [];
  const failures: Finding[] = [];
  for (const wave of wavesOf(stale).reverse()) {
    const holdBack = setting.holdBack || left.length > 0;
    await inParallel(wave, async (entry) => {
      try {
        const blocker = await dispose(delivery, entry, { ...setting, holdBack });
        if (blocker === undefined) return;
        if (blocker) blockers.push({ ref: entry, text: blocker });
      } catch (error) {
        if (isApiError(error, 409)) blockers.push({ ref: entry, text: "it has just changed" });
        else failures.push({ ref: entry, text: messageOf(error) });
      }
      left.push(entry);
    });
  }
  return { left, blockers, failures };
}

/** Nothing once the entry is done with. Otherwise what is in the way, or "" if it only waits its turn. */
async function dispose(delivery: Delivery, entry: Entry, setting: PruneSetting): Promise<string | undefined> {
  const { target, spec } = delivery;
  const object = await removable(delivery, entry, setting);
  if (!object) return undefined;
  if (object.metadata.deletionTimestamp) return hasten(target, object);

  const { resourceVersion } = object.metadata;
  const heir = await setting.heirOf(entry);
  if (heir?.hasRecorded === false) return `it moves to ManagedResource "${heir.origin.namespace}/${heir.origin.name}"`;
  if (heir) {
    // Without the description, the heir knows to take over the fields too.
    const annotations = { [ORIGIN]: formatOrigin(heir.origin), [DESCRIPTION]: null };
    await target.client.patch(object, { type: "merge", body: { metadata: { resourceVersion, annotations } } });
    return undefined;
  }
  if (setting.holdBack) return "";
  const content = contentOf(object, setting.wanted);
  if (content) return `deleting it would take ${describe(content)} along; put it back, or annotate it keep-object`;

  if (spec.deletePersistentVolumeClaims && typeOf(object) === "StatefulSet.apps") await deleteClaims(target, object);
  const hasPods = ["apps", "batch", "extensions"].includes(groupOf(object));
  await target.client.delete(object, { resourceVersion, propagationPolicy: hasPods ? "Foreground" : "Background" });
  const after = await target.read(refTo(object));
  return after?.metadata.uid === object.metadata.uid ? hasten(target, after) : undefined;
}

/** The object of an entry, if it is there and is the bundle's to delete. */
export async function removable(
  delivery: Delivery,
  entry: Entry,
  { uids, hasCollector }: Pick<PruneSetting, "uids" | "hasCollector">,
): Promise<StoredObject | undefined> {
  const { target } = delivery;
  const kind = await servedAs(target, entry);
  const object = kind && (await target.read({ ...entry, ...kind, namespace: entry.namespace ?? "default" }));
  // The UID gives away an object that is still wanted under another name, such as that of another group.
  if (!object || uids.has(object.metadata.uid) || isOn(object.metadata, "keep-object")) return undefined;
  const isData = ["Secret.", "ConfigMap."].includes(typeOf(object));
  if (hasCollector && isData && object.metadata.labels?.[COLLECTABLE] === "true") return undefined;
  return (await isOurs(delivery, entry, object)) ? object : undefined;
}

async function isOurs(
  { origin, target, fieldManager }: Delivery,
  entry: Entry,
  object: StoredObject,
): Promise<boolean> {
  const { type } = standingOf(object, origin);
  const isUnmarkedByDesign = type === "unmarked" && isOn(entry, "ignore");
  if (type !== "ours" && !isUnmarkedByDesign) return false;
  const controller = object.metadata.ownerReferences?.find((owner) => owner.controller);
  if (type === "ours" && !controller) return true;

  // The server's record of who wrote what says whether we made the object, and whether that owner is the manifest's.
  const writers = (await target.live.get(object, object.metadata))?.metadata.managedFields ?? [];
  return writers.some(({ manager = "", fieldsV1 }) => {
    const isWe = type === "ours" ? isBundleManager(manager) : [fieldManager, GARDENER_FIELD_MANAGER].includes(manager);
    return isWe && (!controller || JSON.stringify(fieldsV1).includes(controller.uid));
  });
}

/** The version on record may have been dropped since, while its objects live on under another. */
async function servedAs(target: Target, { apiVersion, kind }: KindRef): Promise<KindRef | undefined> {
  if (await target.scopeOf({ apiVersion, kind })) return { apiVersion, kind };
  const group = groupOf({ apiVersion, kind });
  if (!/^[a-z0-9][a-z0-9.-]*$/.test(group)) return undefined;
  const { versions = [] } = (await target.live
    .request(`/apis/${group}`)
    .catch((error: unknown) => (isApiError(error, 404) ? {} : Promise.reject(error)))) as {
    versions?: { groupVersion: string }[];
  };
  for (const { groupVersion } of versions) {
    if (await target.scopeOf({ apiVersion: groupVersion, kind })) return { apiVersion: groupVersion, kind };
  }
  return undefined;
}

/** A wanted object that would go with a Namespace or a CRD. */
function contentOf(object: StoredObject, wanted: readonly Ref[]): Ref | undefined {
  if (typeOf(object) === "Namespace.") return wanted.find(({ namespace }) => namespace === object.metadata.name);
  return typeOf(object) === CRD ? wanted.find((ref) => typeOf(ref) === definedBy(object)) : undefined;
}

async function deleteClaims({ client }: Target, object: StoredObject): Promise<void> {
  const { selector, volumeClaimTemplates = [] } = (object as unknown as StatefulSet).spec ?? {};
  const matchLabels = selector?.matchLabels ?? {};
  // No labels would match every claim in the namespace.
  if (volumeClaimTemplates.length === 0 || Object.keys(matchLabels).length === 0) return;
  await client.deleteAll(PersistentVolumeClaim, {
    namespace: object.metadata.namespace,
    labelSelector: { matchLabels },
  });
}

/** Says what holds a terminating object, and removes that once the object's own deadline has passed. */
async function hasten({ client }: Target, object: StoredObject): Promise<string> {
  const { deletionTimestamp = "", resourceVersion, finalizers = [] } = object.metadata;
  const { spec } = object as { spec?: { finalizers?: string[] } };
  const ofNamespace = (typeOf(object) === "Namespace." && spec?.finalizers) || [];
  const holders = [...finalizers, ...ofNamespace];
  const patience = settingOf(object.metadata, "finalize-deletion-after");
  if (holders.length === 0) return "it is being deleted";
  if (patience !== undefined && Date.now() >= Date.parse(deletionTimestamp) + millisecondsIn(patience)) {
    const body = { metadata: { resourceVersion, finalizers: null } };
    const freed = finalizers.length > 0 ? await client.patch(object, { type: "merge", body }) : object;
    if (ofNamespace.length > 0) await client.update({ ...freed, spec: {} }, { subresource: "finalize" });
  }
  return `it is being deleted, and waits for ${holders.join(", ")}`;
}

const UNITS: Readonly<Record<string, number>> = { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 3.6e6 };

/** Of a duration as Go writes it. */
export function millisecondsIn(text: string): number {
  const parts = [...text.matchAll(/(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)/gy)];
  if (text !== "0" && (text === "" || parts.map(([part]) => part).join("") !== text)) {
    throw new Error("its annotation finalize-deletion-after is no duration; write it as in 1h30m");
  }
  return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNITS[unit] ?? 0), 0);
}

/** Takes our marks off the objects in `mode: Ignore`. */
export async function release({ target, origin }: Delivery, objects: readonly ManifestObject[]): Promise<Finding[]> {
  const failures: Finding[] = [];
  await inParallel(objects.map(refTo), async (ref) => {
    try {
      const object = await target.read(ref);
      if (!object || standingOf(object, origin).type !== "ours") return;
      const { resourceVersion } = object.metadata;
      const body = { metadata: { resourceVersion, annotations: { [ORIGIN]: null, [DESCRIPTION]: null } } };
      await target.client.patch(object, { type: "merge", body });
    } catch (error) {
      failures.push({ ref, text: messageOf(error) });
    }
  });
  return failures;
}
