import { formatKey, type ObjectKey } from "../api/key.ts";
import type { KubeObject, StoredObject, StoredUnlessTagged } from "../api/object.ts";
import type { Logger } from "../support/log.ts";

export type Outcome = "created" | "updated" | "unchanged" | "deleted" | "absent";

export interface Reconciled<O> {
  readonly outcome: Outcome;
  /** As it is stored now. */
  readonly object: StoredUnlessTagged<O>;
}

export interface AnyReconciled {
  readonly outcome: Outcome;
  readonly object: StoredObject | undefined;
}

/** A write that the server made nothing of keeps the version. */
export function afterWrite(before: StoredObject | undefined, object: StoredObject): AnyReconciled {
  if (!before) return { outcome: "created", object };
  return {
    outcome: before.metadata.resourceVersion === object.metadata.resourceVersion ? "unchanged" : "updated",
    object,
  };
}

/** Call once the write has succeeded. */
export function logWrite(log: Logger | undefined, level: "debug" | "info", outcome: Outcome, object: KubeObject): void {
  if (outcome === "unchanged" || outcome === "absent") return;
  log?.[level]({ kind: object.kind, object: formatKey(object.metadata as ObjectKey) }, outcome);
}
