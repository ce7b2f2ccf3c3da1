import type { Socket } from "node:net";
import { TLSSocket } from "node:tls";
import { hostAndPort } from "./address.ts";
import { type Connection, type ConnectionOwner, closed, ignore } from "./connection.ts";
import { connectError, dial } from "./dial.ts";
import type { Endpoint } from "./endpoint.ts";
import { Http1Connection } from "./http1-connection.ts";
import { Http2Connection } from "./http2-connection.ts";
import type { ClientCertificate } from "./pem.ts";
import { TransportError } from "./transport-error.ts";

/** For TCP, the proxy, TLS and the server's first frame together. */
const CONNECT_SECONDS = 10;

/** On HTTP/1.1 each request needs its own socket, and opening them in turn would hold a write behind every watch. */
const HTTP1_DIALS = 64;

export interface Waiter {
  connected(connection: Connection): void;
  unreachable(error: TransportError): void;
}

/** The connections to one server. It opens one when none has room, and knows whether the server can be reached. */
export class Pool implements ConnectionOwner {
  readonly #endpoint: Endpoint;
  readonly #host: string;
  readonly #reachable: (up: boolean, error?: Error) => void;
  /** Each with the promise that its sockets have closed. Oldest first, so that the later ones fall idle. */
  readonly #connections = new Map<Connection, Promise<unknown>>();
  readonly #dials = new Map<AbortController, Promise<void>>();
  readonly #waiters = new Set<Waiter>();
  #certificate: ClientCertificate | undefined;
  #health: "unknown" | "up" | TransportError = "unknown";
  #dialsAtOnce = 1;

  constructor(endpoint: Endpoint, host: string, reachable: (up: boolean, error?: Error) => void) {
    this.#endpoint = endpoint;
    this.#host = host;
    this.#reachable = reachable;
  }

  get down(): Error | undefined {
    return typeof this.#health === "string" ? undefined : this.#health;
  }

  /** Calls the waiter back at once if a connection has room. */
  acquire(waiter: Waiter): void {
    const connection = this.#withRoom();
    if (connection) return waiter.connected(connection);
    this.#waiters.add(waiter);
    this.#serve();
  }

  forget(waiter: Waiter): void {
    this.#waiters.delete(waiter);
  }

  /** A certificate belongs to a connection, so a new one takes new connections. Streams on the old ones go on. */
  present(certificate: ClientCertificate | undefined): void {
    if (certificate?.cert === this.#certificate?.cert) return;
    this.#certificate = certificate;
    for (const connection of this.#connections.keys()) connection.retire();
  }

  /** The server has answered. */
  heard(): void {
    if (this.#health === "up") return;
    this.#health = "up";
    this.#reachable(true);
  }

  freed(): void {
    if (this.#waiters.size > 0) this.#serve();
  }

  unused(connection: Connection): void {
    const first = this.#withRoom();
    if (first && first !== connection) connection.destroy();
  }

  silent(error: TransportError): void {
    const wasDown = this.down;
    this.#health = error;
    this.#dialsAtOnce = 1;
    if (!wasDown) this.#reachable(false, error);
  }

  /** Ends the connections that `which` picks, and the attempts to connect that nobody waits for. */
  async drop(which: (connection: Connection) => boolean): Promise<void> {
    const endings: Promise<unknown>[] = [];
    for (const [abort, ended] of this.#waiters.size === 0 ? this.#dials : []) {
      abort.abort("unwanted");
      endings.push(ended);
    }
    for (const [connection, ended] of this.#connections) {
      if (!which(connection)) continue;
      connection.destroy();
      endings.push(ended);
    }
    await Promise.all(endings);
  }

  #withRoom(): Connection | undefined {
    for (const connection of this.#connections.keys()) if (connection.hasRoom) return connection;
    return undefined;
  }

  #serve(): void {
    for (const waiter of this.#waiters) {
      const connection = this.#withRoom();
      if (!connection) break;
      this.#waiters.delete(waiter);
      waiter.connected(connection);
    }
    while (this.#dials.size < Math.min(this.#waiters.size, this.#dialsAtOnce)) {
      const abort = new AbortController();
      const ended = this.#connect(abort).then((error) => {
        this.#dials.delete(abort);
        if (error) this.#fail(error);
        else this.#serve();
      });
      this.#dials.set(abort, ended);
    }
  }

  #fail(error: TransportError): void {
    const waiters = [...this.#waiters];
    this.#waiters.clear();
    this.silent(error);
    for (const waiter of waiters) waiter.unreachable(error);
  }

  /** Adds a connection, or returns why it could not once its sockets have closed. */
  async #connect(abort: AbortController): Promise<TransportError | undefined> {
    const { signal } = abort;
    const certificate = this.#certificate;
    const layers = new Map<Socket, Promise<void>>();
    // Counted in ticks, so that a blocked event loop does not use the time up.
    let seconds = 0;
    const ticker = setInterval(() => ++seconds === CONNECT_SECONDS && abort.abort("late"), 1000);
    try {
      const socket = await dial(this.#endpoint, certificate, signal, (layer) => {
        layers.set(layer.on("error", ignore), closed(layer));
      });
      const connection = await this.#speak(socket, abort);
      signal.throwIfAborted();
      const ended = Promise.all(layers.values()).then(() => this.#connections.delete(connection));
      this.#connections.set(connection, ended);
      this.#dialsAtOnce = connection instanceof Http1Connection ? HTTP1_DIALS : 1;
      if (certificate !== this.#certificate) connection.retire();
    } catch (error) {
      const reason: unknown = signal.reason;
      for (const layer of [...layers.keys()].reverse()) layer.destroy();
      await Promise.all(layers.values());
      if (reason === "unwanted") return undefined;
      if (reason === "late") return this.#tooLate();
      return error instanceof TransportError ? error : connectError(reason ?? error, this.#endpoint);
    } finally {
      clearInterval(ticker);
    }
    this.heard();
    return undefined;
  }

  async #speak(socket: Socket, abort: AbortController): Promise<Connection> {
    if (!this.#endpoint.secure || !(socket instanceof TLSSocket) || socket.alpnProtocol !== "h2") {
      return new Http1Connection(socket, this.#host, this);
    }
    const hungUp = () => abort.abort(socket.errored ?? Object.assign(new Error("closed"), { code: "ECONNRESET" }));
    socket.once("close", hungUp);
    const connection = new Http2Connection(socket, this.#host, this);
    await connection.start(abort.signal);
    socket.off("close", hungUp);
    // Such a server would otherwise be dialled again and again, with no pause.
    if (!connection.hasRoom)
      throw new TransportError(`${this.#host} takes no requests; it may be shutting down`, false);
    return connection;
  }

  #tooLate(): TransportError {
    const { proxy } = this.#endpoint;
    const route = hostAndPort(this.#endpoint) + (proxy ? ` through the proxy ${hostAndPort(proxy)}` : "");
    return new TransportError(
      `no connection to ${route} within ${CONNECT_SECONDS} s; check the address and firewalls`,
      false,
    );
  }
}
