import type { AnyKind } from "../api/kind.ts";
import type { StoredObject } from "../api/object.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { Controller } from "../controller/controller.ts";
import { checkName, define } from "../controller/definition.ts";
import type { ControllerOptions } from "../controller/options.ts";
import type { Duty } from "../controller/run.ts";
import { Members } from "../fleet/fleet.ts";
import type { FleetSource, Membership } from "../fleet/source.ts";
import { staticFleet } from "../fleet/static-fleet.ts";
import type { Logger } from "../support/log.ts";
import { terminationSignal } from "../support/termination.ts";
import { aborted, deferred, LONGEST_TIMER } from "../support/wait.ts";
import { defaultLog } from "./log.ts";

export interface ManagerOptions {
  /** Part of its controllers' field managers, labels and finalizers, so keep it stable. */
  readonly name: string;
  /** The home cluster. Closing it is up to you. */
  readonly cluster: Cluster;
  /** Default: no other clusters. */
  readonly fleet?: FleetSource | undefined;
  /** Default: JSON lines on standard error, at the level in `ESPALIER_LOG_LEVEL` or `info`. */
  readonly log?: Logger | undefined;
  /** Milliseconds for which a stop lets reconciles run before it aborts them. Default: 5 s, well inside a Pod's 30. */
  readonly shutdownTimeout?: number | undefined;
}

/** How long a stop waits for Events that are still to be written. */
const EVENT_FLUSH = 2000;
const ALWAYS: Duty = { gate() {} };

/** Runs controllers in a home cluster and its fleet. */
export class Manager {
  readonly name: string;
  readonly cluster: Cluster;
  readonly log: Logger;
  /** Resolves when the fleet has loaded and the home cluster's watches have synced. Rejects if it stops before that. */
  readonly ready: Promise<void>;
  /** @internal */
  readonly members: Members;
  /** @internal */
  readonly controllers = new Map<string, Controller>();
  /** @internal */
  state: "new" | "running" | "stopping" | "stopped" = "new";

  readonly #source: FleetSource;
  readonly #grace: number;
  readonly #ready = deferred();
  readonly #stopped = new AbortController();
  #isReady = false;

  constructor({ name, cluster, fleet = staticFleet([]), log, shutdownTimeout = 5000 }: ManagerOptions) {
    checkName("manager", name);
    if (typeof cluster?.name !== "string") throw new Error("a manager needs a cluster; pass await Cluster.connect()");
    this.name = name;
    this.cluster = cluster;
    this.log = log ?? defaultLog(name);
    this.members = new Members(cluster);
    this.#source = fleet;
    this.#grace = shutdownTimeout;
    this.ready = this.#ready.promise;
    this.ready.catch(() => {}); // Nobody has to wait for it.
  }

  /** Adds a controller, which starts at once if the manager is running. */
  controller<T extends StoredObject>(kind: AnyKind<T>, options: ControllerOptions<NoInfer<T>>): void {
    const definition = define(this.name, kind, options as unknown as ControllerOptions<StoredObject>);
    const { name } = definition;
    if (this.state === "stopping" || this.state === "stopped")
      throw new Error(`cannot add controller "${name}": the manager has stopped`);
    if (this.controllers.has(name))
      throw new Error(`there is a controller named "${name}" already; give this one a name of its own`);
    if (options.signal?.aborted) return;

    const controller = new Controller(definition, {
      members: this.members,
      log: this.log,
      onProgress: this.#onProgress,
    });
    this.controllers.set(name, controller);
    options.signal?.addEventListener("abort", () => this.#remove(controller), {
      once: true,
      signal: this.#stopped.signal,
    });
    if (this.members.loaded) controller.place(() => ALWAYS);
  }

  /** Runs until the signal aborts or, without one, until SIGTERM or SIGINT. Resolves when all has stopped. */
  async run(options: { readonly signal?: AbortSignal | undefined } = {}): Promise<void> {
    if (this.state !== "new") throw new Error("a manager runs only once; build a new one");
    this.state = "running";
    const { signal = terminationSignal(this.#stopped.signal) } = options;
    const keepAlive = setInterval(() => {}, LONGEST_TIMER);
    const failure = deferred<never>();
    const source = this.#runSource().catch(failure.reject);
    try {
      await Promise.race([aborted(signal, this.#stopped.signal), failure.promise]);
    } catch (error) {
      this.#ready.reject(error);
      throw error;
    } finally {
      await this.#stop(source);
      clearInterval(keepAlive);
    }
  }

  async #runSource(): Promise<void> {
    const { cluster: home, log } = this;
    await this.#source.run({
      home,
      log,
      signal: this.#stopped.signal,
      report: (membership) => this.#update(membership),
    });
    if (!this.members.loaded && this.state === "running")
      throw new Error("the fleet source returned without reporting");
  }

  #update(membership: Membership): void {
    if (this.state !== "running") return;
    this.members.replace(membership);
    for (const controller of this.controllers.values()) {
      controller.place(() => ALWAYS);
      controller.fleetChanged();
    }
    this.#onProgress();
  }

  // Deferred, because progress may come while other controllers are still to be placed, and have no watches yet.
  readonly #onProgress = (): void => {
    if (!this.#isReady) queueMicrotask(() => this.#checkReady());
  };

  #checkReady(): void {
    if (this.#isReady || !this.members.loaded || this.state !== "running") return;
    const informers = [...this.controllers.values()].map(
      (controller) => controller.watchesIn(this.cluster)?.informers() ?? [],
    );
    if (!informers.flat().every((informer) => informer.synced)) return;
    this.#isReady = true;
    this.#ready.resolve();
  }

  #remove(controller: Controller): void {
    void controller.stop(this.#grace).then(() => {
      // Only now is the name free: two controllers of one name would run the same keys.
      this.controllers.delete(controller.definition.name);
      this.#checkReady();
    });
  }

  async #stop(source: Promise<void>): Promise<void> {
    this.state = "stopping";
    this.#ready.reject(new Error(`manager "${this.name}" stopped before it was ready`));
    const clusters = this.members.all();
    await Promise.all([...this.controllers.values()].map((controller) => controller.stop(this.#grace)));
    await Promise.all(clusters.map((cluster) => cluster.events.drain(EVENT_FLUSH)));
    this.#stopped.abort();
    await source;
    await Promise.all(clusters.map((cluster) => cluster.transport.closeIdle()));
    this.state = "stopped";
    this.log.info("the manager has stopped");
  }
}
