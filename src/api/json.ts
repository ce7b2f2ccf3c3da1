/** A value that cannot be changed at any depth. */
export type Frozen<T> = T extends object ? { readonly [K in keyof T]: Frozen<T[K]> } : T;

/** A value that can be changed at any depth. */
export type Draft<T> = T extends object ? { -readonly [K in keyof T]: K extends symbol ? T[K] : Draft<T[K]> } : T;

/** What may be passed for a `T`: frozen values will do, and so will `undefined` for an optional field. */
export type Input<T> = T extends readonly (infer Item)[]
  ? readonly Input<Item>[]
  : T extends object
    ? { readonly [K in keyof T]: Input<T[K]> | ({} extends Pick<T, K> ? undefined : never) }
    : T;

/** An `Input` in which every field is optional. */
export type PartialInput<T> = T extends readonly (infer Item)[]
  ? readonly PartialInput<Item>[]
  : T extends object
    ? { readonly [K in keyof T]?: PartialInput<T[K]> | undefined }
    : T;

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a field whose name comes from data: `constructor` and `__proto__` are valid keys of a ConfigMap. */
export function fieldOf(object: JsonObject, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Writes a field whose name comes from data. */
export function setField(object: JsonObject, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/**
 * `{ ...object, ...fields }` for paths that every object takes. On Node 20, a spread copy that is then extended or
 * frozen gets a hidden class of its own, which costs memory and slows down all code that reads it.
 */
export function withFields<T extends object, F extends object>(object: T, fields: F): Omit<T, keyof F> & F {
  const result: JsonObject = {};
  for (const key of Object.keys(object)) setField(result, key, (object as JsonObject)[key]);
  return Object.assign(result, fields) as Omit<T, keyof F> & F;
}

/** The value at a path of field names, if there is one. */
export function valueAt(value: unknown, ...path: string[]): unknown {
  return path.reduce((at, key) => (isJsonObject(at) ? fieldOf(at, key) : undefined), value);
}

/** A mutable deep copy, without the fields that are `undefined`. */
export function toDraft<T>(value: T): Draft<T> {
  return copy(value) as Draft<T>;
}

// Several times faster than structuredClone, and every reconcile pays for it.
function copy(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copy);
  if (!isJsonObject(value)) return value;
  if (value instanceof Date) return value.toJSON();
  const result: JsonObject = {};
  for (const key of Object.keys(value)) {
    if (value[key] !== undefined) setField(result, key, copy(value[key]));
  }
  return result;
}

export function deepFreeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const key in value) deepFreeze(value[key]);
  return Object.freeze(value);
}

/** Equality as JSON sees it: the order of fields does not count, and `undefined` is absent. */
export function jsonEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => jsonEqual(item, b[i]));
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  for (const key in a) if (!jsonEqual(a[key], fieldOf(b, key))) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}
