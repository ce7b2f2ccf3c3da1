import { ApiError, hasCode } from "../api/errors.ts";
import { groupKind, type KindRef } from "../api/kind.ts";
import { abortable } from "../support/wait.ts";
import type { Reply } from "./exchange.ts";
import { groupVersionPath, type Resource } from "./target.ts";

interface Server {
  readonly cluster: string;
  send(call: { verb: string; method: "GET"; target: string }, caller: object): Promise<Reply<unknown>>;
}

interface ResourceList {
  readonly resources?: readonly { name: string; kind: string; namespaced: boolean }[];
}

type Served = ReadonlyMap<string, Resource>;

/** Finds where kinds are served, one API version at a time and only when asked. A miss is never remembered. */
export class Discovery {
  readonly #server: Server;
  readonly #known = new Map<string, Served>();
  readonly #loading = new Map<string, Promise<Served>>();

  constructor(server: Server) {
    this.#server = server;
  }

  resolve(kind: KindRef, { signal }: { signal?: AbortSignal | undefined }): Resource | Promise<Resource> {
    return this.#known.get(kind.apiVersion)?.get(kind.kind) ?? this.#find(kind, signal);
  }

  /** Forgets a kind that has stopped being served, and returns the error that says so. */
  withdraw(kind: KindRef, verb: string): ApiError {
    this.#known.delete(kind.apiVersion);
    return this.#unknown(kind, verb);
  }

  async #find(kind: KindRef, signal: AbortSignal | undefined): Promise<Resource> {
    const { apiVersion } = kind;
    if (!apiVersion || !kind.kind) throw new Error("the object has no apiVersion or kind; build it with Kind.of()");
    let loading = this.#loading.get(apiVersion);
    if (!loading) {
      loading = this.#load(apiVersion).finally(() => this.#loading.delete(apiVersion));
      this.#loading.set(apiVersion, loading);
    }
    const resource = (await abortable(loading, signal)).get(kind.kind);
    if (!resource) throw this.#unknown(kind, "find");
    return resource;
  }

  async #load(apiVersion: string): Promise<Served> {
    const served = new Map<string, Resource>();
    try {
      const call = { verb: "discover", method: "GET", target: groupVersionPath(apiVersion) } as const;
      const { resources = [] } = (await this.#server.send(call, {})).body as ResourceList;
      for (const { name: plural, kind, namespaced } of resources) {
        if (plural.includes("/")) continue;
        const subresources = resources.flatMap(({ name }) =>
          name.startsWith(`${plural}/`) ? name.slice(plural.length + 1) : [],
        );
        served.set(kind, {
          apiVersion,
          kind,
          groupKind: groupKind({ apiVersion, kind }),
          plural,
          namespaced,
          subresources,
        });
      }
      this.#known.set(apiVersion, served);
    } catch (error) {
      if (!hasCode(error, 404)) throw error;
    }
    return served;
  }

  #unknown({ apiVersion, kind }: KindRef, verb: string): ApiError {
    const why = "the server does not serve that kind; install its CRD, or check the kind and apiVersion";
    const message = `cannot ${verb} ${kind} (${apiVersion}) in cluster "${this.#server.cluster}": ${why}`;
    return new ApiError(message, { code: 404, reason: "UnknownKind" });
  }
}
