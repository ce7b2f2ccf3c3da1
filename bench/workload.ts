import type { Command } from "./contender.ts";

export interface Bench {
  readonly objects: number;
  /** How many turns each contender gets. */
  readonly runs: number;
  /** The command for one run of a module under `contenders/`, such as `converge/bare`. */
  readonly node: (contender: string) => Command;
}

export interface Workload {
  readonly summary: string;
  /** The size for which its targets are set. */
  readonly objects: number;
  /** Starts the servers that it needs, and throws if a contender leaves a wrong result. */
  run(bench: Bench): Promise<Report>;
}

export interface Report {
  readonly figures: readonly Figure[];
  readonly targets: readonly Target[];
}

export interface Figure {
  readonly name: string;
  readonly decimals: number;
  /** By contender, one value a run. */
  readonly values: Readonly<Record<string, readonly number[]>>;
}

export interface Target {
  readonly name: string;
  readonly measured: string;
  readonly met: boolean;
}
