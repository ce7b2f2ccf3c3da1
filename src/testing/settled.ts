import type { Informer } from "../cache/informer.ts";
import type { Manager } from "../manager/manager.ts";
import { pause } from "../support/wait.ts";

export interface SettledOptions {
  /** Milliseconds after which to give up. Default: 30 s. */
  readonly timeout?: number | undefined;
}

const POLL = 10;
/** For one comparison with a server, which may be swallowing requests. */
const PROBE_TIMEOUT = 5000;

/**
 * Resolves when each of the manager's caches equals its server and no reconcile is running or due. A key that waits
 * out a backoff or a `requeueAfter` is not due, and a watch that is failing for a reason that still holds is left out.
 */
export async function settled(manager: Manager, { timeout = 30_000 }: SettledOptions = {}): Promise<void> {
  const deadline = performance.now() + timeout;
  for (let round = 0; ; round++) {
    if (manager.state === "stopped") throw new Error(`manager "${manager.name}" has stopped, and cannot settle`);
    const pending = await pendingIn(manager);
    if (pending.length === 0) return;
    if (performance.now() > deadline) {
      throw new Error(`manager "${manager.name}" has not settled in ${timeout} ms: ${pending.slice(0, 5).join("; ")}`);
    }
    await pause(Math.min(POLL * (1 + round / 10), 200));
  }
}

async function pendingIn(manager: Manager): Promise<string[]> {
  const before = activityOf(manager);
  if (before.pending.length > 0) return before.pending;
  const watches = manager.roster.members
    .all()
    .flatMap(({ name, cache }) => cache.informers().map((informer) => ({ name, informer })));
  const behind = await Promise.all(
    watches.map(async ({ name, informer }) =>
      (await hasCaughtUp(informer)) ? [] : `the watch of ${informer.scope.toString()} in cluster "${name}" is behind`,
    ),
  );
  const after = activityOf(manager);
  // A run during the comparison may have written what the comparison did not see.
  const disturbed = after.history === before.history ? [] : ["reconciles keep starting"];
  return [...behind.flat(), ...after.pending, ...disturbed];
}

function activityOf(manager: Manager): { pending: string[]; history: string } {
  const pending: string[] = [];
  const history = manager.roster.members.all().map(({ name, cache }) => `${name} ${cache.informers().length}`);
  if (manager.state === "new") pending.push("it has not been run");
  else if (!manager.roster.members.loaded) pending.push("its fleet has not loaded");
  if (manager.options.fleet?.busy?.()) pending.push("its fleet is changing");
  for (const lease of manager.roster.coordinator.undecided()) pending.push(`the Lease "${lease}" is changing hands`);
  for (const [name, controller] of manager.roster.controllers) {
    const { router } = controller;
    if (controller.sites().some((site) => site.draining)) pending.push(`controller "${name}" is draining a cluster`);
    if (router.mapping) pending.push(`controller "${name}" is mapping a change`);
    for (const [cluster, { queue }] of router.lanes) {
      const where = `controller "${name}" in cluster "${cluster}"`;
      history.push(`${where} ${queue.starts}`);
      if (queue.running.length > 0) pending.push(`${where} is reconciling ${queue.running.join(", ")}`);
      else if (queue.waiting > 0 && !queue.paused) pending.push(`${where} has ${queue.waiting} keys due`);
    }
  }
  for (const { name, events } of manager.roster.members.all()) {
    if (events.pending > 0) pending.push(`Events are being written in cluster "${name}"`);
  }
  return { pending, history: history.join() };
}

async function hasCaughtUp(informer: Informer): Promise<boolean> {
  const listed = await informer.fetch(undefined, AbortSignal.timeout(PROBE_TIMEOUT)).catch(() => undefined);
  if (!listed) return "error" in informer.health;
  if (informer.health.state !== "healthy") return false;
  const watched = informer.overlay.watched();
  return (
    watched.length === listed.store.size &&
    watched.every(({ metadata }) => listed.store.get(metadata)?.metadata.resourceVersion === metadata.resourceVersion)
  );
}
