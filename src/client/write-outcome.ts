import { ApiError } from "../api/errors.ts";
import { fieldOf, isJsonObject, type JsonObject, setField, valueAt } from "../api/json.ts";
import { mergePatchBetween } from "../api/merge-patch.ts";
import type { StoredObject } from "../api/object.ts";
import type { Call } from "./api-server.ts";
import type { WriteOutcome } from "./local-view.ts";
import type { Target } from "./target.ts";

const UNKNOWN: WriteOutcome = { type: "unknown" };
const REFUSED: WriteOutcome = { type: "refused" };

/** What a successful reply tells of the object's state. */
export function outcomeOfReply(call: Call, target: Target, status: number, reply: unknown): WriteOutcome {
  const isDelete = call.method === "DELETE";
  if (isDelete && target.name === undefined) {
    const items = valueAt(reply, "items") as StoredObject[] | undefined;
    return items ? { type: "swept", keys: items.map((item) => item.metadata) } : UNKNOWN;
  }
  const isObject = valueAt(reply, "kind") === target.resource.kind && isJsonObject(valueAt(reply, "metadata"));
  if (!isObject) {
    const uid = isDelete ? valueAt(reply, "details", "uid") : undefined;
    return typeof uid === "string" ? { type: "deleted", uid } : UNKNOWN;
  }
  const object = reply as StoredObject;
  const { uid, deletionTimestamp, resourceVersion } = object.metadata;
  // A reply that removed the object carries the version from before.
  if (deletionTimestamp ? !isHeld(object) : isDelete) return { type: "deleted", uid };
  // Reviews are answered and never stored.
  if (!resourceVersion) return REFUSED;
  return { type: "stored", object, caused: causation(call, status, object) };
}

export function outcomeOfError(error: unknown, target: Target): WriteOutcome {
  if (!(error instanceof ApiError)) return UNKNOWN;
  if (error.code === 404 || error.code === 409) return target.name === undefined ? REFUSED : UNKNOWN;
  return error.reason === "Unreachable" || (error.code >= 400 && error.code < 500) ? REFUSED : UNKNOWN;
}

function isHeld(object: StoredObject): boolean {
  const { finalizers = [], deletionGracePeriodSeconds = 0 } = object.metadata;
  const ofNamespace = object.kind === "Namespace" && valueAt(object, "spec", "finalizers") !== undefined;
  return finalizers.length > 0 || deletionGracePeriodSeconds > 0 || ofNamespace;
}

/** A write that changes nothing returns the version that someone else made, and their change must not pass as ours. */
function causation({ method, body }: Call, status: number, object: StoredObject): (previous?: StoredObject) => boolean {
  if (status === 201) return always;
  if (method === "DELETE") return never;
  const guard = valueAt(body, "metadata", "resourceVersion");
  if (guard) return guard === object.metadata.resourceVersion ? never : always;
  return (previous) => {
    if (!previous) return false;
    const { metadata, ...change } = mergePatchBetween(previous, object) ?? {};
    const { resourceVersion: _, generation: __, ...metadataChange } = isJsonObject(metadata) ? metadata : {};
    const named = Array.isArray(body) ? fieldsOfJsonPatch(body) : body;
    return isWithin(change, named) && isWithin(metadataChange, valueAt(named, "metadata") ?? {});
  };
}

const always = () => true;
const never = () => false;

/** Whether a write names every field that changed. */
function isWithin(change: unknown, named: unknown): boolean {
  if (named === undefined) return false;
  if (!isJsonObject(change) || !isJsonObject(named)) return true;
  return Object.keys(change).every((key) => isWithin(change[key], fieldOf(named, key)));
}

function fieldsOfJsonPatch(steps: unknown[]): JsonObject {
  const fields: JsonObject = {};
  for (const { op, path } of steps as { op: string; path: string }[]) {
    if (op === "test") continue;
    const keys = path.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    let at: unknown = fields;
    for (let depth = 1; depth < keys.length && isJsonObject(at); depth++) {
      const key = keys[depth] ?? "";
      setField(at, key, depth === keys.length - 1 ? true : (fieldOf(at, key) ?? {}));
      at = fieldOf(at, key);
    }
  }
  return fields;
}
