import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { FaultProxy } from "espalier/testing";
import type { Message } from "./kinds.ts";

/** A place for one replica's process, which reaches the home cluster through a proxy of its own. */
export class Replica {
  readonly name: string;
  readonly proxy: FaultProxy;
  /** After a garbage collection, every few seconds, of the present process. */
  heap: number[] = [];
  /** Ends that nobody asked for. */
  readonly crashes: string[] = [];
  readonly #onMessage: (message: Message) => void;
  #child: ChildProcess | undefined;
  #closed: Promise<unknown> = Promise.resolve();
  #ending = false;

  constructor(name: string, proxy: FaultProxy, onMessage: (message: Message) => void) {
    this.name = name;
    this.proxy = proxy;
    this.#onMessage = onMessage;
  }

  start(): void {
    const args = ["--expose-gc", "--import", "tsx", join(import.meta.dirname, "replica.ts"), this.proxy.kubeconfig];
    // In a group of its own, so that Ctrl-C reaches only the driver, which stops things in order.
    const child = spawn(process.execPath, args, { detached: true });
    let log = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => (log = (log + text).slice(-3000)));
    createInterface(child.stdout).on("line", (line) => {
      const message = JSON.parse(line) as Message;
      if (message.type === "heap") this.heap.push(message.bytes);
      this.#onMessage(message);
    });
    this.heap = [];
    this.#child = child;
    this.#ending = false;
    this.#closed = once(child, "close").then(() => {
      if (!this.#ending || (child.exitCode ?? 0) !== 0) this.crashes.push(`${this.name} crashed:\n${log}`);
    });
  }

  signal(signal: NodeJS.Signals): void {
    this.#child?.kill(signal);
  }

  async end(signal: "SIGTERM" | "SIGKILL"): Promise<void> {
    this.#ending = true;
    this.signal(signal);
    const overdue = setTimeout(() => {
      this.crashes.push(`${this.name} did not stop within 30 s`);
      this.signal("SIGKILL");
    }, 30_000);
    await this.#closed;
    clearTimeout(overdue);
  }
}
