import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { FaultProxy } from "espalier/testing";
import { build } from "rolldown";
import type { Message } from "./kinds.ts";

/**
 * Writes a replica's program as JavaScript, into a folder from which "espalier" resolves. Under a TypeScript loader,
 * Node parses source maps for the first stack trace, and those 16 MiB would count as the heap's growth.
 */
export async function compileReplica(folder: string): Promise<string> {
  const file = join(folder, "replica.js");
  await build({
    input: join(import.meta.dirname, "replica.ts"),
    external: [/^espalier/, "zod"],
    platform: "node",
    transform: { target: "node20.19" },
    output: { file },
  });
  return file;
}

/** A place for one replica's process, which reaches the home cluster through a proxy of its own. */
export class Replica {
  readonly name: string;
  readonly proxy: FaultProxy;
  /** After a garbage collection, every few seconds, of the present process. */
  heap: number[] = [];
  /** Ends that nobody asked for. */
  readonly crashes: string[] = [];
  readonly #program: string;
  readonly #onMessage: (message: Message) => void;
  #child: ChildProcess | undefined;
  #closed: Promise<unknown> = Promise.resolve();
  #ending = false;

  constructor(name: string, program: string, proxy: FaultProxy, onMessage: (message: Message) => void) {
    this.name = name;
    this.proxy = proxy;
    this.#program = program;
    this.#onMessage = onMessage;
  }

  start(): void {
    // In a group of its own, so that Ctrl-C reaches only the driver, which stops things in order.
    const child = spawn(process.execPath, ["--expose-gc", this.#program, this.proxy.kubeconfig], { detached: true });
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
