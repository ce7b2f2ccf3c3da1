import { ApiError } from "../api/errors.ts";
import type { AnyKind } from "../api/kind.ts";
import type { KubeObject } from "../api/object.ts";
import { CustomResourceDefinition } from "../kinds/index.ts";
import { pause } from "../support/wait.ts";
import type { FleetSource } from "./source.ts";
import { staticFleet } from "./static-fleet.ts";

/**
 * Makes a manager create the CRDs that its home cluster lacks, and never change one that exists. It wraps the fleet's
 * source, since no watch starts before the fleet has loaded.
 */
export function installingCrds(
  kinds: readonly (AnyKind & { crd(): KubeObject })[],
  source: FleetSource = staticFleet([]),
): FleetSource {
  return {
    ...(source.clusters && { clusters: source.clusters }),
    permissions: [...(source.permissions ?? []), { kind: CustomResourceDefinition, verbs: ["create"] }],
    busy: () => source.busy?.() ?? false,
    async run(context) {
      const { home, signal, log } = context;
      for (const kind of kinds) {
        const isServed = async () => signal.aborted || (await home.live.scopeOf(kind)) !== undefined;
        if (await isServed()) continue;
        // A create cannot overwrite the CRD of another installer, or of another replica.
        await home.live.create(kind.crd()).then(
          () => log.info(`the CRD of ${kind.kind} is installed`),
          (error: unknown) => (error instanceof ApiError && error.code === 409 ? undefined : Promise.reject(error)),
        );
        for (let tries = 0; tries < 100 && !(await isServed()); tries++) await pause(100, signal);
      }
      if (!signal.aborted) await source.run(context);
    },
  };
}
