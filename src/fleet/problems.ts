import { formatKey } from "../api/key.ts";
import type { Client } from "../client/client.ts";
import type { Cluster } from "../cluster/cluster.ts";
import type { Logger } from "../support/log.ts";
import type { Problem } from "./source.ts";

/** Logs each wrong registration once, and gives it an Event once this replica may write. */
export class Problems {
  readonly #home: Cluster;
  readonly #log: Logger;
  #current = new Map<string, { problem: Problem; recorded: boolean }>();

  constructor(home: Cluster, log: Logger) {
    this.#home = home;
    this.#log = log;
  }

  list(): Problem[] {
    return [...this.#current.values()].map(({ problem }) => problem);
  }

  update(problems: readonly Problem[]): void {
    const before = this.#current;
    this.#current = new Map();
    for (const problem of problems) {
      const { object, message } = problem;
      const id = `${object.metadata.uid} ${message}`;
      this.#current.set(id, before.get(id) ?? { problem, recorded: false });
      if (before.has(id)) continue;
      this.#log.error(
        { kind: object.kind, object: formatKey(object.metadata), error: message },
        "a registration is wrong",
      );
    }
  }

  record(client: Client): void {
    for (const entry of this.#current.values()) {
      if (entry.recorded) continue;
      entry.recorded = true;
      const { object, message } = entry.problem;
      this.#home.events.record(
        client,
        object,
        { type: "Warning", reason: "InvalidRegistration", message },
        () => (entry.recorded = false),
      );
    }
  }
}
