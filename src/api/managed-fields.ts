import { withFields } from "./json.ts";
import type { StoredObject } from "./object.ts";

const contested = new WeakSet<object>();

/** Drops what is often half of an object's size, and keeps the one fact that `isContested` needs. */
export function withoutManagedFields<T extends StoredObject>(object: T): T {
  if (!object.metadata.managedFields) return object;
  const { managedFields: _, ...metadata } = object.metadata;
  const result = withFields(object, { metadata }) as T;
  if (isContested(object)) contested.add(result);
  return result;
}

/** Whether more than one writer owns fields outside the status. */
export function isContested(object: StoredObject): boolean {
  const entries = object.metadata.managedFields;
  if (!entries) return contested.has(object);
  return entries.length > 1 && entries.filter((entry) => entry.subresource !== "status").length > 1;
}
