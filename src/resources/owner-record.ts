import { groupKind, type KindRef } from "../api/kind.ts";
import type { ObjectShape, StoredObject } from "../api/object.ts";
import type { Client } from "../client/client.ts";
import { edit } from "./edit.ts";
import { childrenKey } from "./names.ts";

/** A kind in a cluster, where an owner may have children. */
export interface Berth extends KindRef {
  /** Absent for the owner's own cluster. */
  readonly cluster?: string | undefined;
}

export function berthId(berth: Berth): string {
  return `${groupKind(berth)} ${berth.cluster ?? ""}`;
}

export interface Identity {
  readonly controller: string;
  readonly finalizer: string;
  /** Whether the controller has a `finalize` of its own, and so always needs the finalizer. */
  readonly finalizes: boolean;
}

/**
 * What a controller stores on an owner: its finalizer, and the berths of children that no owner reference reaches.
 *
 * Flow: both are stored before the first write to such a child; a berth is dropped once it has been seen empty; the
 * finalizer goes last. Guarantee: whenever the process dies, the owner outlives those children and says where they are.
 * Trap: removing the finalizer or the annotation by hand orphans them.
 */
export class OwnerRecord {
  readonly #client: Client;
  readonly #identity: Identity;
  #owner: StoredObject;
  #turn: Promise<unknown> = Promise.resolve();
  readonly #toAdd = new Map<string, Berth>();
  #known: Set<string> | undefined;

  constructor(client: Client, identity: Identity, owner: StoredObject) {
    this.#client = client;
    this.#identity = identity;
    this.#owner = owner;
  }

  get held(): boolean {
    return this.#owner.metadata.finalizers?.includes(this.#identity.finalizer) ?? false;
  }

  /** Throws if the annotation cannot be read: it must not pass for an empty one. */
  get berths(): Berth[] {
    return readBerths(this.#owner, this.#identity.controller);
  }

  /** Runs the writes of one reconcile to its own object one after another, so that they do not conflict. */
  inTurn<T>(write: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(write, write);
    this.#turn = result;
    return result;
  }

  /** Adds the finalizer, and returns the owner with it. */
  hold(): Promise<StoredObject> {
    return this.#store((berths) => berths, true);
  }

  /** Nothing if the berth is on record already. Calls that come together share one write. */
  add(berth: Berth): Promise<void> | undefined {
    const id = berthId(berth);
    this.#known ??= new Set(this.berths.map(berthId));
    if (this.held && this.#known.has(id)) return undefined;
    this.#toAdd.set(id, berth);
    return this.#add(id);
  }

  async drop(empty: readonly Berth[]): Promise<void> {
    const ids = new Set(empty.map(berthId));
    const remaining = (berths: Berth[]) => berths.filter((berth) => !ids.has(berthId(berth)));
    if (remaining(this.berths).length < this.berths.length) await this.#store(remaining, this.#identity.finalizes);
  }

  /** Lets a terminating owner go. */
  async release(): Promise<void> {
    await this.#store(() => [], false);
  }

  #add(id: string): Promise<void> {
    return this.inTurn(async () => {
      if (this.held && (this.#known ??= new Set(this.berths.map(berthId))).has(id)) return;
      await this.#write(
        (berths) => [...new Map([...berths.map((old) => [berthId(old), old] as const), ...this.#toAdd]).values()],
        true,
      );
    });
  }

  #store(change: (berths: Berth[]) => Berth[], hold: boolean): Promise<StoredObject> {
    return this.inTurn(() => this.#write(change, hold));
  }

  async #write(change: (berths: Berth[]) => Berth[], hold: boolean): Promise<StoredObject> {
    const { controller, finalizer } = this.#identity;
    this.#owner = await edit(this.#client, this.#owner, (draft) => {
      const berths = change(readBerths(draft, controller));
      const { metadata } = draft as ObjectShape;
      if (berths.length > 0) (metadata.annotations ??= {})[childrenKey(controller)] = JSON.stringify(berths);
      else delete metadata.annotations?.[childrenKey(controller)];
      const { finalizers = [] } = metadata;
      const needed = hold || berths.length > 0;
      if (needed === finalizers.includes(finalizer)) return;
      metadata.finalizers = needed ? [...finalizers, finalizer] : finalizers.filter((other) => other !== finalizer);
    });
    this.#known = undefined;
    return this.#owner;
  }
}

function readBerths(owner: StoredObject, controller: string): Berth[] {
  const key = childrenKey(controller);
  try {
    const berths = JSON.parse(owner.metadata.annotations?.[key] ?? "[]") as Berth[];
    if (berths.every((berth) => typeof berth.apiVersion === "string" && typeof berth.kind === "string")) return berths;
  } catch {
    // Reported below, like any other wrong shape.
  }
  throw new Error(`the annotation ${key} is not a JSON list of { cluster?, apiVersion, kind }; mend it or remove it`);
}
