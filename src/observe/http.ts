import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf } from "../support/errors.ts";
import { collectMetrics } from "./metrics.ts";
import type { Observed } from "./observed.ts";

export interface HttpOptions {
  /** Default: `127.0.0.1`. In a Pod, the kubelet needs `0.0.0.0`. */
  readonly host?: string | undefined;
  /** With 0 a free one is chosen, and `manager.url` says which. */
  readonly port: number;
  /** A prom-client registry of your own, whose metrics are served after Espalier's. */
  readonly registry?: { metrics(): Promise<string> } | undefined;
}

export interface Listening {
  readonly url: string;
  close(): Promise<void>;
}

/** Serves the probes and the metrics. */
export async function serve(options: HttpOptions, observed: Observed, isReady: () => boolean): Promise<Listening> {
  const { host = "127.0.0.1", port } = options;
  const closed = new AbortController();
  const registry = collectMetrics(observed, closed.signal);

  const answer = async (
    method: string | undefined,
    path: string | undefined,
  ): Promise<[status: number, text: string]> => {
    if (method !== "GET" && method !== "HEAD") return [405, "only GET and HEAD are served\n"];
    if (path === "/healthz") return [200, "ok\n"];
    if (path === "/readyz") return isReady() ? [200, "ok\n"] : [503, "not ready: starting or stopping; see the log\n"];
    if (path === "/metrics") return [200, (await registry.metrics()) + ((await options.registry?.metrics()) ?? "")];
    return [404, "try /healthz, /readyz or /metrics\n"];
  };
  const server = createServer((request, response) => {
    void answer(request.method, request.url?.split("?")[0])
      .catch((error: unknown) => [500, `${messageOf(error)}\n`] as const)
      .then(([status, text]) => response.writeHead(status, { "content-type": registry.contentType }).end(text));
  });

  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    closed.abort();
    throw new Error(`cannot serve probes and metrics on ${host}:${port}: ${messageOf(error)}`, { cause: error });
  }
  const { address, family, port: bound } = server.address() as AddressInfo;
  return {
    url: `http://${family === "IPv6" ? `[${address}]` : address}:${bound}`,
    async close() {
      closed.abort();
      const done = once(server.close(), "close");
      server.closeAllConnections();
      await done;
    },
  };
}
