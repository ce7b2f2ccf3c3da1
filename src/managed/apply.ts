import type { ManifestObject } from "../index.ts";
import { Recent } from "../support/recent.ts";
import { pause } from "../support/wait.ts";
import { Applier, type Delivery } from "./applier.ts";
import type { Finding } from "./conditions.ts";
import { describe, refTo, typeOf } from "./inventory.ts";
import { formatOrigin } from "./origin.ts";
import { CRD, definedBy } from "./plan.ts";
import { refusalOf } from "./redact.ts";
import type { Target } from "./target.ts";
import { inParallel, wavesOf } from "./waves.ts";

/** A CRD is usually served within a second. After this long, the retries take over. */
const CRD_DEADLINE = 10_000;

export interface ApplyResult {
  readonly failures: readonly Finding[];
  /** Of the objects as they are stored now. */
  readonly uids: ReadonlySet<string>;
}

/** Applies in waves, and goes on past any object that fails. */
export async function applyAll(
  delivery: Delivery,
  objects: readonly ManifestObject[],
  { signal, tally, checksum }: { signal: AbortSignal; tally: WriteTally; checksum: string },
): Promise<ApplyResult> {
  const applier = new Applier(delivery);
  const failures: Finding[] = [];
  const uids = new Set<string>();
  const justDefined = new Set<string>();
  for (const wave of wavesOf(objects)) {
    const deadline = performance.now() + CRD_DEADLINE;
    const kinds = new Map(wave.map((object) => [object.apiVersion, object]));
    for (const kind of kinds.values()) {
      if (justDefined.has(typeOf(kind))) await untilServed(delivery.target, kind, deadline, signal);
    }
    await inParallel(wave, async (manifest) => {
      signal.throwIfAborted();
      const ref = refTo(manifest);
      const id = `${formatOrigin(delivery.origin)} ${describe(ref)} ${checksum}`;
      try {
        tally.check(id);
        const { outcome, object } = await applier.apply(manifest);
        uids.add(object.metadata.uid);
        if (outcome === "unchanged") return;
        tally.count(id);
        if (typeOf(manifest) === CRD) justDefined.add(definedBy(manifest));
      } catch (error) {
        failures.push({ ref, text: refusalOf(error, manifest) });
      }
    });
  }
  return { failures, uids };
}

async function untilServed(target: Target, kind: ManifestObject, deadline: number, signal: AbortSignal) {
  const isServed = () => target.scopeOf(kind, { again: true }).then(Boolean, () => false);
  while (!(await isServed()) && performance.now() < deadline && !signal.aborted) await pause(50, signal);
}

const MOST_REPAIRS = 20;
const REPAIR_WINDOW = 10_000;

/** Repairs come at once, so a writer that undoes them at once would have both sides loop at full speed. */
export class WriteTally {
  readonly #writes = new Recent<string, { count: number; readonly until: number }>(10_000);

  /** Throws while an object has had its share of writes. */
  check(id: string): void {
    if ((this.#current(id)?.count ?? 0) < MOST_REPAIRS) return;
    throw new Error("another writer keeps changing it; stop that writer, or drop the field from the manifest");
  }

  count(id: string): void {
    const writes = this.#current(id) ?? { count: 0, until: performance.now() + REPAIR_WINDOW };
    writes.count++;
    this.#writes.set(id, writes);
  }

  #current(id: string) {
    const writes = this.#writes.get(id);
    return writes && writes.until > performance.now() ? writes : undefined;
  }
}
