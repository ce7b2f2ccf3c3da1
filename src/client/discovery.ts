import { ApiError, hasCode } from "../api/errors.ts";
import { groupKind, type KindRef } from "../api/kind.ts";
import { digest } from "../support/digest.ts";
import { realSignal, type Signal } from "../support/light-signal.ts";
import { Recent } from "../support/recent.ts";
import { abortable, endsWithin } from "../support/wait.ts";
import { groupVersionPath, type Resource } from "./target.ts";

interface Server {
  readonly cluster: string;
  send(call: { verb: string; method: "GET"; target: string }, caller: Asker): Promise<{ text: string; body: unknown }>;
}

interface Asker {
  readonly signal?: Signal | undefined;
  readonly timeout?: number | undefined;
  readonly precheck?: (() => void) | undefined;
}

interface ResourceList {
  readonly resources?: readonly { name: string; kind: string; namespaced: boolean }[];
}

type Served = ReadonlyMap<string, Resource>;

/** The clusters of a fleet mostly give the same answers, and then share what is made of them. */
const byAnswer = new Recent<string, Served>(32);

/** One request that all who ask share. It is given up with the last of them. */
interface Load {
  readonly served: Promise<Served>;
  readonly abort: AbortController;
  waiting: number;
}

/** Finds where kinds are served, one API version at a time and only when asked. A miss is never remembered. */
export class Discovery {
  readonly #server: Server;
  readonly #known = new Map<string, Served>();
  readonly #loading = new Map<string, Load>();

  constructor(server: Server) {
    this.#server = server;
  }

  resolve(kind: KindRef, asker: Asker): Resource | Promise<Resource> {
    return this.#known.get(kind.apiVersion)?.get(kind.kind) ?? this.#find(kind, asker);
  }

  /** Forgets a kind that has stopped being served, and returns the error that says so. */
  withdraw(kind: KindRef, verb: string): ApiError {
    this.#known.delete(kind.apiVersion);
    return this.#unknown(kind, verb);
  }

  async #find(kind: KindRef, { signal, timeout, precheck }: Asker): Promise<Resource> {
    const { apiVersion } = kind;
    if (!apiVersion || !kind.kind) throw new Error("the object has no apiVersion or kind; build it with Kind.of()");
    signal?.throwIfAborted();
    precheck?.();
    const load = this.#loading.get(apiVersion) ?? this.#begin(apiVersion);
    load.waiting++;
    try {
      const served = abortable(load.served, signal && realSignal(signal));
      if (timeout !== undefined && !(await endsWithin(served, timeout))) {
        throw new ApiError(this.#cannot(kind, "find", `no reply within ${timeout / 1000} s`), {
          code: 0,
          reason: "Unreachable",
        });
      }
      const resource = (await served).get(kind.kind);
      if (!resource) throw this.#unknown(kind, "find");
      return resource;
    } finally {
      if (--load.waiting === 0) {
        this.#loading.delete(apiVersion);
        load.abort.abort();
      }
    }
  }

  #begin(apiVersion: string): Load {
    const abort = new AbortController();
    const load = { served: this.#load(apiVersion, abort.signal), abort, waiting: 0 };
    this.#loading.set(apiVersion, load);
    return load;
  }

  async #load(apiVersion: string, signal: AbortSignal): Promise<Served> {
    try {
      const call = { verb: "discover", method: "GET", target: groupVersionPath(apiVersion) } as const;
      const { text, body } = await this.#server.send(call, { signal });
      const answer = digest(`${apiVersion} ${text}`, 32);
      const served = byAnswer.get(answer) ?? servedBy(apiVersion, body as ResourceList);
      byAnswer.set(answer, served);
      this.#known.set(apiVersion, served);
      return served;
    } catch (error) {
      if (hasCode(error, 404)) return new Map();
      throw error;
    }
  }

  #unknown(kind: KindRef, verb: string): ApiError {
    const why = "the server does not serve that kind; install its CRD, or check the kind and apiVersion";
    return new ApiError(this.#cannot(kind, verb, why), { code: 404, reason: "UnknownKind" });
  }

  #cannot({ apiVersion, kind }: KindRef, verb: string, why: string): string {
    return `cannot ${verb} ${kind} (${apiVersion}) in cluster "${this.#server.cluster}": ${why}`;
  }
}

function servedBy(apiVersion: string, { resources = [] }: ResourceList): Served {
  const prefix = groupVersionPath(apiVersion);
  const served = new Map<string, Resource>();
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
      prefix,
      namespaced,
      subresources,
    });
  }
  return served;
}
