import type { FleetSource, FleetSourceContext, Membership } from "../../src/index.ts";
import { aborted, deferred } from "../../src/support/wait.ts";

/** A fleet whose membership the test sets. Without a first one, it has not loaded. */
export function manualFleet(first?: Membership): FleetSource & { report(membership: Membership): Promise<void> } {
  const started = deferred<FleetSourceContext>();
  return {
    run(context) {
      if (first) context.report(first);
      started.resolve(context);
      return aborted(context.signal);
    },
    report: async (membership) => (await started.promise).report(membership),
  };
}

/** A manager's samples, by their name and labels as they are served. */
export async function scrape({ url }: { url: string | undefined }): Promise<Record<string, number>> {
  const lines = (await (await fetch(`${url}/metrics`)).text())
    .split("\n")
    .filter((line) => line && !line.startsWith("#"));
  return Object.fromEntries(
    lines.map((line) => [line.slice(0, line.lastIndexOf(" ")), Number(line.split(" ").at(-1))]),
  );
}
