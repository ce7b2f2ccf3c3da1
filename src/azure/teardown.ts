import { parallel } from "../flow/index.ts";
import { pause } from "../support/wait.ts";
import { type AzureClient, AzureError } from "./arm/client.ts";
import { nameOf } from "./ids.ts";
import { isOwnSubnet } from "./layout.ts";

const MOST_COLLISIONS = 12;

/** Repeats a step that lost a race with another writer, or met an operation that an earlier run left going. */
export async function despiteCollisions<T>(signal: AbortSignal, step: () => Promise<T>): Promise<T> {
  for (let collisions = 0; ; collisions++) {
    try {
      return await step();
    } catch (error) {
      const collided =
        error instanceof AzureError &&
        (error.status === 412 ||
          error.code === "AnotherOperationInProgress" ||
          error.code === "ReferencedResourceNotProvisioned");
      if (!collided || collisions === MOST_COLLISIONS) throw error;
      await pause(Math.min(50 * 2 ** collisions, 10_000), signal);
      signal.throwIfAborted();
    }
  }
}

/** A load balancer with a private address holds its subnet. */
export async function deleteLoadBalancers(client: AzureClient, group: string, signal: AbortSignal): Promise<void> {
  await parallel(await client.loadBalancers.list(group, signal), ({ id = "" }) =>
    despiteCollisions(signal, () => client.loadBalancers.delete(id, signal)),
  );
}

/** Deletes a cluster's subnets in the user's VNet, which deleting its resource group does not reach. */
export async function deleteOwnSubnets(
  client: AzureClient,
  vnet: string,
  base: string,
  signal: AbortSignal,
): Promise<void> {
  const own = (await client.subnets.list(vnet, signal)).filter(({ id = "" }) => isOwnSubnet(base, nameOf(id)));
  // A VNet takes one operation at a time.
  await parallel(own, ({ id = "" }) => despiteCollisions(signal, () => client.subnets.delete(id, signal)), {
    concurrency: 1,
  });
}
