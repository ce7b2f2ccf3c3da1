import type { Cluster } from "../cluster/cluster.ts";
import { messageOf } from "../support/errors.ts";
import type { Logger } from "../support/log.ts";

/** Every replica hears of every member, whichever clusters it works on. What a listener throws is logged. */
export interface FleetListener {
  /** The signal aborts when the cluster leaves, the listener is removed, or the manager stops. */
  readonly join?: (cluster: Cluster, signal: AbortSignal) => unknown;
  /** A cluster whose address has changed leaves and joins again. A stop is not a leave. */
  readonly leave?: (cluster: Cluster) => unknown;
}

/** Tells each listener how the members differ from those that it has heard of. */
export class FleetListeners {
  readonly #heard = new Map<FleetListener, Map<Cluster, AbortController>>();
  readonly #log: Logger;
  #members: readonly Cluster[] = [];

  constructor(log: Logger) {
    this.#log = log;
  }

  add(given: FleetListener): () => void {
    const listener: FleetListener = {
      join: (cluster, signal) => given.join?.(cluster, signal),
      leave: (cluster) => given.leave?.(cluster),
    };
    this.#heard.set(listener, new Map());
    this.#tell(listener);
    return () => this.#remove(listener);
  }

  update(members: readonly Cluster[]): void {
    this.#members = members;
    for (const listener of this.#heard.keys()) this.#tell(listener);
  }

  stop(): void {
    this.#members = [];
    for (const listener of this.#heard.keys()) this.#remove(listener);
  }

  #remove(listener: FleetListener): void {
    for (const stay of this.#heard.get(listener)?.values() ?? []) stay.abort();
    this.#heard.delete(listener);
  }

  #tell(listener: FleetListener): void {
    const members = new Set(this.#members);
    const heard = this.#heard.get(listener) ?? new Map<Cluster, AbortController>();
    for (const [cluster, stay] of heard) {
      if (members.has(cluster) || !this.#heard.has(listener)) continue;
      heard.delete(cluster);
      stay.abort();
      this.#call(cluster, () => listener.leave?.(cluster));
    }
    for (const cluster of members) {
      if (heard.has(cluster) || !this.#heard.has(listener)) continue;
      const stay = new AbortController();
      heard.set(cluster, stay);
      this.#call(cluster, () => listener.join?.(cluster, stay.signal));
    }
  }

  #call({ name }: Cluster, callback: () => unknown): void {
    (async () => callback())().catch((thrown: unknown) => {
      this.#log.error({ cluster: name, error: messageOf(thrown) }, "a fleet listener threw");
    });
  }
}
