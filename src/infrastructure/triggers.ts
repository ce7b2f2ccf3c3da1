import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Predicate } from "../index.ts";
import type { Infrastructure, ShootCluster } from "./kinds.ts";
import type { OperationType } from "./reconciler.ts";

export const OPERATION = "gardener.cloud/operation";
export const FINALIZER = "extensions.gardener.cloud/infrastructure";
const FORCE_DELETION = "confirmation.gardener.cloud/force-deletion";

const FailedShoot = z.object({ status: z.object({ lastOperation: z.object({ state: z.literal("Failed") }) }) });
// Gardener reads this one with Go's ParseBool.
const ForcedShoot = z.object({
  metadata: z.object({ annotations: z.object({ [FORCE_DELETION]: z.enum(["true", "True", "TRUE", "t", "T", "1"]) }) }),
});

export function shootHasFailed(cluster: ShootCluster): boolean {
  return FailedShoot.safeParse(cluster.spec.shoot).success;
}

export function deletionIsForced(cluster: ShootCluster): boolean {
  return ForcedShoot.safeParse(cluster.spec.shoot).success;
}

/** The operation that an object calls for, if any. */
export function operationFor(infrastructure: Infrastructure): OperationType | undefined {
  const { metadata, status } = infrastructure;
  const asked = metadata.annotations?.[OPERATION];
  const last = status?.lastOperation;
  if (asked === "wait-for-state") return undefined;
  if (asked === "migrate") return "Migrate";
  const migrated = last?.type === "Migrate" && last.state === "Succeeded";
  if (metadata.deletionTimestamp) return !migrated && metadata.finalizers?.includes(FINALIZER) ? "Delete" : undefined;
  if (asked === "restore") return "Restore";
  if (migrated) return undefined;
  if (!last) return "Create";
  const repeatable = (["Create", "Migrate", "Restore"] as const).find((type) => type === last.type);
  return last.state === "Succeeded" ? "Reconcile" : (repeatable ?? "Reconcile");
}

function isAsked({ metadata }: Infrastructure): boolean {
  return ["reconcile", "migrate", "restore"].includes(metadata.annotations?.[OPERATION] ?? "");
}

/** Whether work was asked for, or left unfinished. */
export function isDue(infrastructure: Infrastructure): boolean {
  const { metadata, status } = infrastructure;
  return isAsked(infrastructure) || !!metadata.deletionTimestamp || status?.lastOperation?.state !== "Succeeded";
}

/** With `eager`, every object that is found and every change of a spec counts too. */
export function triggers(eager: boolean): Predicate<Infrastructure> {
  return (event) => {
    const { object } = event;
    if (event.type === "delete") return false;
    if (event.type !== "update") return eager || isDue(object);
    if (isAsked(object) || (eager && object.metadata.generation !== event.old.metadata.generation)) return true;
    if (!object.metadata.deletionTimestamp) return false;
    // After a relist, one update can bring both the deletion and a new status.
    return !event.old.metadata.deletionTimestamp || isDeepStrictEqual(object.status, event.old.status);
  };
}
