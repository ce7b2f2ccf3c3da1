// How the driver and a contender talk. It needs no library, so that a contender can be in any language:
// the job comes as JSON in BENCH_JOB, the contender prints "done", and it stops when its standard input ends.

export interface Job {
  /** The administrator's kubeconfig, and its parts for a contender that reads none. */
  readonly kubeconfig: string;
  readonly server: string;
  readonly ca: string;
  readonly token: string;
  /** The contender keeps to this one. */
  readonly namespace: string;
  readonly objects: number;
  readonly workers: number;
}

export function readJob(): Job {
  return JSON.parse(process.env["BENCH_JOB"] ?? "") as Job;
}

/** Call the result after each reconcile. Only this shows that a restart, which writes nothing, has looked at all. */
export function progressOf({ objects }: Job): (name: string) => void {
  const seen = new Set<string>();
  return (name) => {
    if (!seen.has(name) && seen.add(name).size === objects) console.log("done");
  };
}

export function onStop(stop: () => void): void {
  process.stdin.on("end", stop).resume();
}
