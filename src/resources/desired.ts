import { toDraft } from "../api/json.ts";
import type { KubeObject, ObjectShape } from "../api/object.ts";

/** A mutable copy without the metadata that only the server sets, so that an object that was read can be desired. */
export function toDesired(object: KubeObject): ObjectShape {
  const {
    uid: _uid,
    resourceVersion: _resourceVersion,
    generation: _generation,
    creationTimestamp: _creationTimestamp,
    deletionTimestamp: _deletionTimestamp,
    deletionGracePeriodSeconds: _deletionGracePeriodSeconds,
    managedFields: _managedFields,
    ...metadata
  } = object.metadata;
  return toDraft({ ...object, metadata }) as ObjectShape;
}
