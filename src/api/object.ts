import type { Frozen, Input } from "./json.ts";

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

export interface ObjectMeta {
  name?: string;
  generateName?: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  ownerReferences?: OwnerReference[];
  finalizers?: string[];
}

/** What every object has on the wire. */
export interface ObjectShape {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
}

/** Any object that can be written: built, drafted or read. */
export type KubeObject = Input<ObjectShape>;

export type Scope = "Namespaced" | "Cluster";

interface Identity {
  readonly name: string;
  readonly uid: string;
  readonly resourceVersion: string;
}

interface NamespacedIdentity extends Identity {
  readonly namespace: string;
}

/** A `T` as a read returns it. */
export type AsStored<T, S extends Scope = Scope> = Frozen<T> & {
  readonly metadata: [S] extends ["Namespaced"] ? NamespacedIdentity : Identity;
};

/** Any object that a read returned. */
export type StoredObject = AsStored<ObjectShape>;

declare const storedForm: unique symbol;

/** Exists in types only. It lets a kind, or an object built by one, name the type that the server returns for it. */
export interface StoredAs<T> {
  readonly [storedForm]?: T;
}

/** What the server returns for a kind or for a written object, as in `Stored<typeof Deployment>`. */
export type Stored<X> = typeof storedForm extends keyof X
  ? X extends StoredAs<infer T extends StoredObject>
    ? T
    : never
  : AsStored<X> & StoredObject;
