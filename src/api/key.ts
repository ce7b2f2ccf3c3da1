import type { StoredObject } from "./object.ts";

/** Names an object of a known kind. */
export interface ObjectKey {
  readonly name: string;
  readonly namespace?: string | undefined;
}

/** A key with the namespace that the kind's scope asks for. */
export type KeyOf<T extends StoredObject> = T["metadata"] extends { readonly namespace: string }
  ? { readonly name: string; readonly namespace: string }
  : ObjectKey;

/** `namespace/name`, or `name`. */
export function formatKey({ name, namespace }: ObjectKey): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function parseKey(text: string): ObjectKey {
  const slash = text.indexOf("/");
  return slash < 0 ? { name: text } : { name: text.slice(slash + 1), namespace: text.slice(0, slash) };
}

/** The order in which the server lists objects. */
export function byKey(a: StoredObject, b: StoredObject): number {
  const sameNamespace = a.metadata.namespace === b.metadata.namespace;
  const before = sameNamespace ? a.metadata.name < b.metadata.name : formatKey(a.metadata) < formatKey(b.metadata);
  return before ? -1 : 1;
}
